"""Reads what the report shows from the marts. Nothing is measured here: rows are only chosen and ordered."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]
Project = dict[str, list[Row]]

WHOLE = "where period = 'all'"

# Each query gives a project one list of rows. `total` counts the rows before a long list was cut.
QUERIES = {
    "scorecard": f"from aq_scorecard {WHOLE} order by project, question",
    "tested": "from aq_scorecard where is_tested",
    "tested_gates": "from aq_gates where is_tested order by status = 'pass', status, gate",
    "periods": "from aq_scorecard where period_number is not null order by period_number",
    "undated": "from aq_scorecard where period = 'undated' and period_number is null",
    "gates": f"from aq_gates {WHOLE}",
    "metrics": f"from aq_metrics {WHOLE} order by label",
    "series": "from aq_metrics where period_number is not null and label is null order by period_number",
    "alerts": "from aq_changes where is_alert order by period_number desc, metric, comparison, label",
    "confusion": f"from aq_confusion {WHOLE} order by n desc, reference_label, assigned_label",
    "credibility": f"""
        from aq_credibility {WHOLE} and resampling = 'votes_and_tasks' order by prevalence desc, label""",
    "workers": f"""
        from aq_workers {WHOLE}
        order by action != 'remove', action != 'retrain', n_votes desc, worker_id""",
    "controls": """
        select *, count(*) over (partition by project, question) as total from aq_control_tasks
        qualify is_suspect or row_number() over (partition by project, question order by task_id) = 1
        order by accuracy, n_answers desc, task_id""",
    "overlap": "from aq_overlap_plan where expected_accuracy is not null order by n_votes",
    "queues": """
        select *, count(*) over (partition by project, question, queue) as total from aq_queue
        qualify row_number() over (partition by project, question, queue order by rank) <= 5 order by rank""",
    "slices": "from aq_slices where is_different order by slice, slice_value, comparison, metric, label",
    "warnings": "from aq_input_warnings order by not blocks_pass, code",
    "outcomes": "from aq_input_report where n > 0 order by n desc, outcome",
}


class UnreadableError(Exception):
    """The marts cannot be read. The message says what to do."""


def read(database: Path, schema: str | None) -> tuple[dict[str, Project], list[Row]]:
    """Each question of each project, and which reading of the input each mart holds, the newest first."""
    if not database.is_file():
        raise UnreadableError(
            f"{database} does not exist. Run `dbt build` first, or name it with --database."
            " The report reads only DuckDB: on another engine, open the marts in a BI tool."
        )
    try:
        connection = duckdb.connect(database, read_only=True)
    except duckdb.Error as error:
        if "lock" in str(error).lower().split() or "another process" in str(error):
            raise UnreadableError(
                f"{database} is locked. Wait for dbt to finish, or close the program that holds it.\n{error}"
            ) from error
        raise UnreadableError(f"{database} cannot be opened as a DuckDB database.\n{error}") from error

    projects: dict[str, Project] = defaultdict(lambda: {name: [] for name in QUERIES})
    with connection:
        try:
            _use_schema(connection, database, schema)
            for name, query in QUERIES.items():
                for row in _rows(connection, query):
                    projects[_title(row)][name].append(row)
            is_stamped = _rows(connection, "from (show tables) where name = 'int_aq__stamps'")
            stamps = (
                _rows(connection, "from int_aq__stamps order by read_at desc nulls last, mart")
                if is_stamped
                else []
            )
        except duckdb.Error as error:
            raise UnreadableError(
                f"The marts in {database} are incomplete or out of date. Run `dbt build`.\n{error}"
            ) from error
    return dict(projects), stamps


def _title(row: Row) -> str:
    return str(row["project"] if row["question"] == "label" else f"{row['project']} · {row['question']}")


def _rows(connection: duckdb.DuckDBPyConnection, query: str) -> list[Row]:
    result = connection.sql(query)
    columns = result.columns
    return [dict(zip(columns, values, strict=True)) for values in result.fetchall()]


def _use_schema(connection: duckdb.DuckDBPyConnection, database: Path, schema: str | None) -> None:
    tables = "select table_schema from information_schema.tables where table_name = 'aq_scorecard' order by 1"
    built = [name for (name,) in connection.sql(tables).fetchall()]
    if not built:
        raise UnreadableError(f"{database} holds no scorecard. Run a full `dbt build` first.")
    chosen = [name for name in built if schema is None or name.lower() == schema.lower()]
    if len(chosen) != 1:
        raise UnreadableError(f"The marts in {database} are in: {', '.join(built)}. Name one with --schema.")
    ((catalog,),) = connection.sql("select current_database()").fetchall()
    connection.execute("use " + ".".join('"' + name.replace('"', '""') + '"' for name in (catalog, *chosen)))


def where(rows: list[Row], **equal: object) -> list[Row]:
    return [row for row in rows if all(row[column] == value for column, value in equal.items())]
