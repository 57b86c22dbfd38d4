"""Every file of every input, gathered into the one table that stg_aq__files returns.

Files with the same header share a `table_key`. Each key has one row with a JSON `description`, and its data
in the text columns c0, c1 and so on. Parquet is only described: SQL reads it where it is.
"""

import glob
import json
import tempfile
from pathlib import Path
from typing import Any

import duckdb

from .delimited import read_delimited
from .sheet import ReadError, Sheet, Source, folded, literal_glob

STORE = "aq_file_rows"


def read_inputs(
    session: duckdb.DuckDBPyConnection, inputs: dict[str, str], header_words: list[str]
) -> duckdb.DuckDBPyRelation:
    session.execute(f"create or replace temp table {STORE} (table_key integer, description varchar)")
    words = frozenset(map(folded, header_words))
    descriptions: list[dict[str, Any]] = []
    for name, pattern in inputs.items():
        paths = _matching_files(pattern)
        if not paths:
            error = f"no file matches {pattern}. Check the path; a relative one starts at {Path.cwd()}."
            descriptions.append({"input": name, "error": error})
        for path in paths:
            try:
                with tempfile.TemporaryDirectory() as scratch:
                    _read_file(Source(session, path, words, Path(scratch)), name, descriptions)
            except (ReadError, OSError, EOFError, duckdb.Error) as error:
                reason = str(error) if isinstance(error, ReadError) else f"cannot be read: {error}"
                descriptions.append({"input": name, "error": f"{path} {reason.splitlines()[0]}"})
                return _described(session, descriptions)
    return _described(session, descriptions)


def _matching_files(pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
    found = [path] if path.is_file() else map(Path, glob.glob(str(path), recursive=True))
    # Office keeps a lock file beside each open document.
    return sorted(match for match in found if match.is_file() and not match.name.startswith("~$"))


def _read_file(source: Source, name: str, descriptions: list[dict[str, Any]]) -> None:
    with source.path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    if is_parquet:
        location = literal_glob(source.path.resolve())
        rows = source.session.read_parquet(location)
        columns = list(zip(rows.columns, map(str, rows.types), strict=True))
        _describe(descriptions, name, source.path, columns, parquet=[])["parquet"].append(location)
    else:
        sheet = read_delimited(source)
        table = _describe(descriptions, name, source.path, [(title.strip(), "text") for title in sheet.header])
        _store(source.session, sheet, table["table_key"])


def _describe(
    descriptions: list[dict[str, Any]], name: str, path: Path, columns: list[tuple[str, str]], **more: Any
) -> dict[str, Any]:
    for known in descriptions:
        if (known["input"], known.get("columns")) == (name, columns):
            return known
    descriptions.append({"input": name, "path": str(path), "columns": columns, "table_key": len(descriptions), **more})
    return descriptions[-1]


def _store(session: duckdb.DuckDBPyConnection, sheet: Sheet, table_key: int) -> None:
    columns = [f"c{place}" for place in range(len(sheet.header))]
    for column in sorted(set(columns) - set(session.table(STORE).columns)):
        session.execute(f"alter table {STORE} add column {column} varchar")
    is_filled = " or ".join(f"trim({column}) != ''" for column in columns)
    session.register("aq_sheet", sheet.rows)
    session.execute(f"insert into {STORE} by name select {table_key} as table_key, * from aq_sheet where {is_filled}")
    session.unregister("aq_sheet")


def _described(session: duckdb.DuckDBPyConnection, descriptions: list[dict[str, Any]]) -> duckdb.DuckDBPyRelation:
    for key, description in enumerate(descriptions):
        session.execute(f"insert into {STORE} (table_key, description) values (?, ?)", [key, json.dumps(description)])
    return session.table(STORE)
