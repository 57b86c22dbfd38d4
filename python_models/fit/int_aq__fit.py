"""What each kind makes of its questions: what ships, and the evidence on workers, judges and systems."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.fit import fit_questions

    return fit_questions(
        *context(session, globals()),
        scopes=dbt.ref("int_aq__scopes"),
        problems=dbt.ref("stg_aq__problems"),
        labels=dbt.ref("int_aq__labels"),
        workers=dbt.ref("stg_aq__workers"),
        skills=dbt.ref("int_aq__skills"),
        votes=dbt.ref("stg_aq__votes"),
        verdicts=dbt.ref("int_aq__verdicts"),
        answers=dbt.ref("int_aq__answers"),
    )
