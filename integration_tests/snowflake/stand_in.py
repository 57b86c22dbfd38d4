"""Runs dbt-snowflake without an account: its SQL on fakesnow, and its Python on Snowpark's local testing.

    stand_in.py <folder> <dbt's arguments>

Parquet files in <folder>/raw are loaded first. The marts, every table's columns and each stored procedure are
then written to <folder>. This runs in an environment of its own.
"""

import json
import os
import re
import sys
from pathlib import Path

os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"

import fakesnow
import pandas as pd
import snowflake.connector
from dbt.adapters.contracts.connection import AdapterResponse
from dbt.adapters.snowflake import SnowflakeAdapter
from dbt.cli.main import dbtRunner
from snowflake.connector import pandas_tools
from snowflake.snowpark import Session, types
from snowflake.snowpark.mock import _connection as local_testing

FOLDER = Path(sys.argv[1])
SQL_TYPES = {
    types.LongType: "number",
    types.DoubleType: "float",
    types.BooleanType: "boolean",
    types.StringType: "text",
}
# By the connector's code for the type. The rest are passed as text.
SNOWPARK_TYPES = {0: types.LongType, 1: types.DoubleType, 13: types.BooleanType}


def connect():
    return snowflake.connector.connect(database="SHOP", schema="AQ")


def store(name, rows, kinds):
    connection = connect()
    columns = ", ".join(f'"{column}" {kind}' for column, kind in zip(rows, kinds, strict=True))
    connection.cursor().execute(f"create or replace table {name} ({columns})")
    if len(rows):
        pandas_tools.write_pandas(connection, rows, name.split(".")[-1].upper())


def copy_to_snowpark(session, name):
    cursor = connect().cursor().execute(f"select * from {name}")
    fields = [
        types.StructField(
            column.name,
            SNOWPARK_TYPES.get(
                column.type_code + bool(column.type_code == 0 and column.scale), types.StringType
            )(),
        )
        for column in cursor.description
    ]
    plain = {types.LongType: int, types.DoubleType: float, types.BooleanType: bool, types.StringType: str}
    rows = [
        [
            None if value is None else plain[type(field.datatype)](value)
            for value, field in zip(row, fields, strict=True)
        ]
        for row in cursor.fetchall()
    ]
    return session.create_dataframe(rows, types.StructType(fields))


def run_procedure(adapter, sql, **_):
    """Runs the handler of the stored procedure that dbt-snowflake wrote."""
    _, code, _ = sql.split("$$")
    namespace = {}
    exec(code, namespace)
    name = namespace["this"].identifier
    (FOLDER / f"{name}.procedure").write_text(sql)
    options = {"local_testing": True, "disable_local_testing_telemetry": True}
    with Session.builder.configs(options).create() as session:
        for table in set(re.findall(r'(?:": |table[(])"(shop[.]aq[.]\w+)"', code, re.IGNORECASE)):
            copy_to_snowpark(session, table).write.save_as_table(table)
        namespace["main"](session)
        result = session.table(f"shop.aq.{name}")
        store(
            f"shop.aq.{name}",
            result.to_pandas(),
            [SQL_TYPES[type(field.datatype)] for field in result.schema.fields],
        )
    return AdapterResponse("OK"), None


def keep_filtered_rows_whole():
    """After a filter, local testing aligns whole numbers by their old rows, and other columns by place."""
    to_pandas = local_testing._fix_pandas_df_fixed_type

    def renumbered(table):
        table = table.copy()
        table.index = range(len(table))
        return to_pandas(table)

    local_testing._fix_pandas_df_fixed_type = renumbered


def main():
    keep_filtered_rows_whole()
    execute = SnowflakeAdapter.execute
    SnowflakeAdapter.execute = lambda adapter, sql, *rest, **named: (
        run_procedure(adapter, sql) if "LANGUAGE PYTHON" in sql else execute(adapter, sql, *rest, **named)
    )
    with fakesnow.patch(db_path=FOLDER):
        for path in FOLDER.glob("raw/*.parquet"):
            rows = pd.read_parquet(path)
            store(f"shop.aq.{path.stem}", rows, ["text"] * rows.shape[1])
        succeeded = dbtRunner().invoke(sys.argv[2:]).success
        cursor = connect().cursor()
        listed = "select table_name, column_name, data_type from information_schema.columns"
        listed += " where table_schema = 'AQ'"
        columns = {}
        for table, column, kind in cursor.execute(listed).fetchall():
            columns.setdefault(table, {})[column] = "NUMBER" if "INT" in kind else kind
        (FOLDER / "columns.json").write_text(json.dumps(columns))
        for table in columns:
            if table.startswith("AQ_"):
                cursor.execute(f"select * from {table}").fetch_pandas_all().to_parquet(
                    FOLDER / f"{table.lower()}.parquet"
                )
    sys.exit(not succeeded)


if __name__ == "__main__":
    main()
