"""What is wrong or doubtful in the inputs. An error stops the build here, before any mart is replaced."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.checks import check_input

    return check_input(
        *context(session, globals()),
        tallies=dbt.ref("stg_aq__tallies"),
        audit_parts=dbt.ref("stg_aq__audit_parts"),
        overlaps=dbt.ref("stg_aq__overlaps"),
        vocabulary=dbt.ref("stg_aq__vocabulary"),
        calendar=dbt.ref("stg_aq__calendar"),
        workers=dbt.ref("stg_aq__workers"),
    )
