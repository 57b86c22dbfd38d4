"""A dbt project with the package, a source of labels, and the targets prod and dev."""

import json

import duckdb

import postgres_server
from engines import project_with
from harness import run_dbt, started_dbt
from reports import report


class Site:
    """aq_queue fails for as long as the table `switch` is missing."""

    def __init__(self, directory, output):
        self.directory, self.schema, self.project = directory, directory.name, directory / "project"
        targets = {"prod": output | {"schema": self.schema}, "dev": output | {"schema": f"{self.schema}_dev"}}
        source = {"name": "raw", "schema": f"{self.schema}_raw", "tables": [{"name": "labels"}]}
        files = {
            "models/sources.yml": json.dumps({"sources": [source]}),
            "models/shipped.sql": "select status from {{ ref('aq_scorecard') }}",
            "profiles.yml": json.dumps({"annotation_quality": {"target": "prod", "outputs": targets}}),
        }
        project_with(
            self.project,
            files,
            vars={"aq_annotations": "{{ source('raw', 'labels') }}"},
            models={
                "annotation_quality": {
                    "marts": {"aq_queue": {"+pre-hook": f"select * from {self.schema}_raw.switch"}}
                }
            },
        )
        self.execute(f"create schema {self.schema}_raw; create table {self.schema}_raw.switch (n integer)")

    def dbt(self, *arguments, **variables):
        return run_dbt(self.directory, [*map(str, arguments), "--vars", json.dumps(variables)], self.project)

    def kill_at(self, model, **variables):
        with started_dbt(self.directory, ["build", "--vars", json.dumps(variables)], self.project) as process:
            assert any("START" in line and f".{model} " in line for line in process.stdout)
            process.kill()

    def report(self, *arguments, **environment):
        return report(self.directory, "--project-dir", self.project, *arguments, **environment)

    def table(self, name, target=""):
        return self.query(f"select * from {self.schema}{target}.{name}")


class DuckDBSite(Site):
    def __init__(self, directory):
        self.database = directory / "shop.duckdb"
        super().__init__(directory, {"type": "duckdb", "path": str(self.database)})

    def execute(self, sql):
        with duckdb.connect(self.database) as connection:
            connection.execute(sql)

    def query(self, sql):
        with duckdb.connect(self.database, read_only=True) as connection:
            return connection.sql(sql).df()

    def load(self, rows):
        with duckdb.connect(self.database) as connection:
            connection.register("given", rows)
            connection.execute(f"create or replace table {self.schema}_raw.labels as from given")


class PostgresSite(Site):
    def __init__(self, directory, output):
        self.output = output
        super().__init__(directory, output)

    def execute(self, sql):
        with postgres_server.cursor_on(self.output) as cursor:
            cursor.execute(sql)

    def query(self, sql):
        return postgres_server.query(self.output, sql)

    def load(self, rows):
        self.execute(f"drop table if exists {self.schema}_raw.labels")
        postgres_server.load(self.output, "labels", rows)
        self.execute(f"alter table raw.labels set schema {self.schema}_raw")
