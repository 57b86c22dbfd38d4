"""The adapter type `aqspark`: dbt-spark's session method, which also runs Python models in that session."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt.adapters.base import AdapterPlugin, PythonJobHelper, available
from dbt.adapters.spark import SparkAdapter, SparkConnectionManager, SparkCredentials
from pyspark.sql import SparkSession

# A broadcast passes through the driver. Spark guesses a table's size from its files, and millions of tasks
# compress to under its usual 10 MB. So that limit holds only for sizes that Spark has measured.
BROADCAST_LIMITS = {
    "spark.sql.autoBroadcastJoinThreshold": "256KB",
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "10MB",
}


@dataclass
class SessionCredentials(SparkCredentials):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.server_side_parameters = BROADCAST_LIMITS | self.server_side_parameters

    @property
    def type(self) -> str:
        return "aqspark"


class SessionConnections(SparkConnectionManager):
    TYPE = "aqspark"


class SessionJob(PythonJobHelper):
    def __init__(self, parsed_model: dict[str, Any], credentials: SessionCredentials) -> None:
        self.name = parsed_model["alias"]

    def submit(self, compiled_code: str) -> None:
        namespace = {"__name__": "__main__", "spark": SparkSession.active()}
        exec(compile(compiled_code.lstrip(), self.name, "exec"), namespace)


# dbt finds the module from this name.
class AqSparkAdapter(SparkAdapter):
    ConnectionManager = SessionConnections

    @property
    def default_python_submission_method(self) -> str:
        return "session"

    @property
    def python_submission_helpers(self) -> dict[str, type[PythonJobHelper]]:
        return {"session": SessionJob}

    @available
    def insert_seed(self, table: str, seed: Any) -> None:
        """dbt-spark's session method pastes seed values into SQL, which turns NULL into the text None."""
        spark = SparkSession.active()
        fields = spark.table(table).schema.fields
        rows = [[None if value is None else str(value) for value in row] for row in seed.rows]
        text = spark.createDataFrame(rows, ", ".join(f"c{place} string" for place in range(len(fields))))
        text.select(
            [text[place].cast(field.dataType) for place, field in enumerate(fields)]
        ).write.insertInto(table)


Plugin = AdapterPlugin(
    adapter=AqSparkAdapter,  # type: ignore[arg-type]
    credentials=SessionCredentials,
    include_path=str(Path(__file__).parents[2] / "include" / "aqspark"),
    dependencies=["spark"],
)
