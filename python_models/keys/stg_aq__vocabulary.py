"""Each question's labels, and what each written answer stands for."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.vocabulary import read_vocabulary

    return read_vocabulary(
        *context(session, globals()),
        spellings=dbt.ref("stg_aq__spellings"),
        calendar=dbt.ref("stg_aq__calendar"),
    )
