"""Gives dbt-postgres one more method, which only annotation_quality's materialization calls.

dbt imports every installed module whose name starts with `dbt_`. The adapter keeps its type, and other
models build as they always did.
"""

import traceback
from typing import Any

from dbt.adapters.postgres import PostgresAdapter
from dbt_common.exceptions import DbtRuntimeError


def aq_run_python(adapter: PostgresAdapter, compiled_code: str) -> str:
    """Runs a Python model in dbt's process and open transaction. Gives a query of its result."""
    namespace: dict[str, Any] = {}
    try:
        exec(compile(compiled_code.lstrip(), "<model>", "exec"), namespace)
        connection = adapter.connections.get_thread_connection().handle
        return f"select * from {namespace['model'](namespace['dbtObj'](str), connection)}"
    except Exception as error:
        raise DbtRuntimeError(f"Python model failed:\n{traceback.format_exc()}") from error


PostgresAdapter.aq_run_python = aq_run_python  # type: ignore[attr-defined]
PostgresAdapter._available_ |= {"aq_run_python"}
