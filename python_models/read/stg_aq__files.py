"""One row per row of the input files, as text, and one that describes each distinct header."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.files import read_files

    return read_files(*context(session, globals()))
