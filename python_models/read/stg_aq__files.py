"""One row per row of the input files, as text, and one that describes each distinct header."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.files import read_files

    settings = dbt.ref("stg_aq__settings")
    return read_files(session, settings)
