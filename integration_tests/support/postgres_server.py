"""A real PostgreSQL server on 127.0.0.1, with an en-US collation and a user who owns only one database."""

import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import psycopg2

from harness import HOST, free_port


def _program(name: str) -> str:
    """Debian keeps the server's programs off the path."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    if not found:
        raise RuntimeError(f"PostgreSQL's {name} is not installed.")
    return str(found)


@contextmanager
def running_postgres() -> Iterator[dict[str, Any]]:
    """Gives the server as an output of a dbt profile."""
    # The server refuses to run as root.
    owner = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(program: str, *arguments: str) -> None:
            subprocess.run(
                [_program(program), *arguments], user=owner, cwd=folder, check=True, stdout=subprocess.DEVNULL
            )

        port, data = free_port(), f"{folder}/data"
        locale = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en-US"]
        run("initdb", "--username=admin", "--auth=trust", "--no-sync", *locale, data)
        # A zone far from UTC shows any result that depends on it.
        options = f"-h {HOST} -p {port} -k {folder} -c timezone=Pacific/Auckland"
        run("pg_ctl", "start", "--wait", "-D", data, "-l", f"{folder}/log", "-o", options)
        try:
            client = ["-h", HOST, "-p", port, "-U", "admin"]
            run("createuser", *client, "analyst")
            run("createdb", *client, "--owner=analyst", "shop")
            login = {"user": "analyst", "password": "unused", "dbname": "shop", "schema": "aq"}
            yield {"type": "postgres", "host": HOST, "port": int(port), "threads": 2, **login}
        finally:
            run("pg_ctl", "stop", "--mode=immediate", "-D", data)


@contextmanager
def cursor_on(output: dict[str, Any]) -> Iterator[Any]:
    login = {name: output[name] for name in ("host", "port", "user", "dbname")}
    with closing(psycopg2.connect(**login)) as connection, connection, connection.cursor() as cursor:
        yield cursor


def load(output: dict[str, Any], table: str, rows: pd.DataFrame, **types: str) -> None:
    """Columns are text unless `types` says otherwise."""
    columns = ", ".join(f'"{name}" {types.get(name, "text")}' for name in rows)
    with cursor_on(output) as cursor:
        cursor.execute(f"create schema if not exists raw; create table raw.{table} ({columns})")
        text = io.StringIO(rows.to_csv(index=False, header=False))
        cursor.copy_expert(f"copy raw.{table} from stdin (format csv)", text)


def query(output: dict[str, Any], sql: str) -> pd.DataFrame:
    with cursor_on(output) as cursor:
        cursor.execute(sql)
        return pd.DataFrame(cursor.fetchall(), columns=[column.name for column in cursor.description])
