"""Opens the marts through a dbt project's profile. From PostgreSQL and Spark they are copied to DuckDB."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from report.marts import Marts, ReportError, connected, quoted

PACKAGE = "model.annotation_quality."
# By PostgreSQL's number for the type. All others are read as text.
POSTGRES_TYPES = {16: "boolean", 20: "bigint", 23: "integer", 701: "double", 1082: "date", 1114: "timestamp"}
# As PostgreSQL writes it. An empty text is quoted, and NULL is not.
CSV = """header = true, auto_detect = false, delim = ',', quote = '"', escape = '"', new_line = '\\n',
    allow_quoted_nulls = false, max_line_size = 16000000"""


@contextmanager
def opened(project: Path, options: Sequence[str], tables: Sequence[str], is_written: bool) -> Iterator[Marts]:
    """`options` are dbt's. A table that is not built is left out."""
    if not (project / "dbt_project.yml").is_file():
        raise ReportError(
            f"{project} holds no dbt_project.yml. Give --project-dir the folder of your dbt project."
        )
    start = Path.cwd()
    # A profile's relative paths are meant from where dbt runs, which is usually the project.
    with tempfile.TemporaryDirectory() as folder, chdir(project):
        adapter, name_of = _parsed(options, folder)
        names = {table: name_of(table) for table in tables}
        if adapter.type() == "duckdb":
            path = Path(adapter.config.credentials.path)
            with connected(path if path.is_file() else start / path, is_written) as connection:
                _link(connection, names)
                yield Marts(connection, connection.execute, name_of)
            return
        if adapter.type() not in COPIERS:
            raise ReportError(
                f"The report reads DuckDB, PostgreSQL and Spark, but the target is {adapter.type()}."
            )
        with duckdb.connect(Path(folder, "marts.duckdb")) as connection, adapter.connection_named("report"):
            with _explained(adapter):
                COPIERS[adapter.type()](
                    adapter.connections.get_thread_connection().handle, names, connection, folder
                )

            def run(query: str) -> None:
                with _explained(adapter):
                    adapter.execute(query, auto_begin=True)
                    adapter.connections.commit()

            yield Marts(connection, run, name_of)


def _parsed(options: Sequence[str], folder: str) -> tuple[Any, Callable[[str], str]]:
    """The adapter, and each table's name in the engine. dbt writes nothing into the project."""
    from dbt.adapters.factory import FACTORY
    from dbt.cli.main import dbtRunner

    quiet = [
        "--log-level",
        "none",
        "--log-level-file",
        "none",
        "--no-send-anonymous-usage-stats",
        "--no-write-json",
    ]
    places = ["--project-dir", ".", "--target-path", folder, "--log-path", folder]
    parsed: Any = dbtRunner().invoke(["parse", *quiet, *places, *options])
    if not parsed.success:
        raise ReportError(f"dbt cannot read the project.\n{parsed.exception}")
    nodes = parsed.result.nodes
    adapter: Any = FACTORY.lookup_adapter(parsed.result.metadata.adapter_type)
    if f"{PACKAGE}aq_scorecard" not in nodes:
        raise ReportError("The project does not have the package annotation_quality. Run `dbt deps` first.")

    def name_of(table: str) -> str:
        # A table that no enabled model writes stands beside the staging tables, or else beside the scorecard.
        own = nodes.get(PACKAGE + table)
        node = own or nodes[PACKAGE + ("stg_aq__votes" if table.startswith("stg_") else "aq_scorecard")]
        relation = adapter.Relation.create_from(adapter.config, node)
        return str(relation if own else relation.replace_path(identifier=table))

    return adapter, name_of


@contextmanager
def _explained(adapter: Any) -> Iterator[None]:
    """Each engine's client has exceptions of its own."""
    try:
        yield
    except Exception as error:
        raise ReportError(f"The target {adapter.config.target_name} refused the report.\n{error}") from error


def _link(connection: duckdb.DuckDBPyConnection, names: Mapping[str, str]) -> None:
    for table, name in names.items():
        try:
            connection.execute(f"create temp view {table} as from {name}")
        except (duckdb.CatalogException, duckdb.BinderException):
            continue


def _copy_from_postgres(
    handle: Any, names: Mapping[str, str], connection: duckdb.DuckDBPyConnection, folder: str
) -> None:
    """All from one snapshot, so that a build that runs meanwhile changes nothing."""
    path = Path(folder, "rows.csv")
    handle.commit()
    with handle, handle.cursor() as cursor:
        cursor.execute("set transaction isolation level repeatable read; set local datestyle = iso")
        for table, name in names.items():
            cursor.execute("select to_regclass(%s)", [name])
            if cursor.fetchone()[0]:
                cursor.execute(f"select * from {name} limit 0")
                types = {each.name: POSTGRES_TYPES.get(each.type_code, "text") for each in cursor.description}
                with path.open("wb") as file:
                    cursor.copy_expert(
                        f"copy (select * from {name}) to stdout (format csv, header, encoding 'utf8')", file
                    )
                connection.execute(
                    f"create table {table} as from read_csv(?, columns = ?, {CSV})", [str(path), types]
                )


def _copy_from_spark(
    handle: Any, names: Mapping[str, str], connection: duckdb.DuckDBPyConnection, _: str
) -> None:
    from pyspark.sql import SparkSession

    # dbt-spark opens its session with the first query.
    handle.cursor().execute("select 1")
    spark = SparkSession.active()
    for table, name in names.items():
        if spark.catalog.tableExists(name):
            rows = connection.from_arrow(spark.table(name).toArrow())
            rows.project(", ".join(_without_zones(rows.columns, rows.types))).create(table)


def _without_zones(columns: Iterable[str], types: Iterable[object]) -> Iterator[str]:
    for name, kind in zip(map(quoted, columns), types, strict=True):
        yield f"timezone('UTC', {name}) as {name}" if "TIME ZONE" in str(kind) else name


COPIERS = {"postgres": _copy_from_postgres, "aqspark": _copy_from_spark}
