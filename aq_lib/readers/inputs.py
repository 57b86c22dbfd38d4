"""Every file of every input, gathered into the one table that stg_aq__files returns.

Files with the same header share a `table_key`. Each key has one row with a JSON `description`, and its data
in the text columns c0, c1 and so on. Parquet is only described: SQL reads it where it is.
One more row describes no table, but holds the `counts` that checks/exports.py judges.
"""

import glob
import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from .delimited import read_delimited
from .json_records import DECODER, json_records
from .platforms import WITH_OUR_NAMES, argilla, cvat, ground_truth
from .records import RecordTables, Wanted, records_of
from .sheet import ReadError, Sheet, Source, folded, literal_glob
from .text import plain_utf8
from .workbook import read_workbook

STORE = "aq_file_rows"
JSON_NAME = r"(?i)\.(nd)?jsonl?(\.gz)?$"
ID_NAME = r"^(task|worker)$|(task|worker|user|unit|hit|annotation)id$"
# SQL reads a Parquet file several times, and then runs this again to see that the file is still the same.
VERSION = "select size || ' ' || epoch_us(last_modified) from read_blob(?)"
# Takes back the apostrophe that aq_export puts before what a spreadsheet could take for a formula.
UNGUARDED = r"""regexp_replace({}, '(^|[;\t\r\n])''(''*[\s"]*[-+=@＝＋－＠])', '\1\2', 'g')"""

NOTHING_SET = Wanted()
Description = dict[str, Any]


def read_inputs(
    session: duckdb.DuckDBPyConnection,
    inputs: dict[str, str],
    header_words: list[str],
    wanted: Wanted = NOTHING_SET,
) -> duckdb.DuckDBPyRelation:
    session.execute(
        f"create or replace temp table {STORE} (table_key integer, description varchar, file varchar, "
        "row_id varchar)"
    )
    descriptions: list[Description] = []
    for name, pattern in inputs.items():
        try:
            with tempfile.TemporaryDirectory() as scratch, ExitStack() as files:
                own = wanted if name == "aq_annotations" else Wanted(names_label=True)
                records = RecordTables(Path(scratch), files, own)
                _read_input(
                    session, name, pattern, frozenset(map(folded, header_words)), records, descriptions
                )
        except ReadError as error:
            # SQL raises it, which spares the user a traceback.
            descriptions = [{"input": other, "error": f"{name}: {error}"} for other in inputs]
            break
    for key, description in enumerate(descriptions):
        session.execute(
            f"insert into {STORE} (table_key, description) values (?, ?)", [key, json.dumps(description)]
        )
    return session.table(STORE)


def _read_input(
    session: duckdb.DuckDBPyConnection,
    name: str,
    pattern: str,
    words: frozenset[str],
    records: RecordTables,
    descriptions: list[Description],
) -> None:
    def store(sheet: Sheet, path: Path, **more: Any) -> Description:
        table = _described(
            descriptions, name, path, [(title.strip(), "text") for title in sheet.header], **more
        )
        # Answers that have been through our exports have one of these columns.
        may_be_guarded = name != "aq_annotations" or bool(
            {"sample", "verdict"} & set(map(folded, sheet.header))
        )
        _store(session, sheet, table["table_key"], path, glob.has_magic(pattern), may_be_guarded)
        return table

    paths = _matching_files(pattern)
    others = ground_truth.other_files(paths)
    for path in (path for path in paths if path not in others):
        with _naming(path), tempfile.TemporaryDirectory() as scratch:
            source = Source(session, path, words, Path(scratch))
            with path.open("rb") as file:
                magic = file.read(4)
            if magic != b"PAR1":
                if sheet := _read_sheet(source, magic, records):
                    store(sheet, path)
            elif not records.wanted.names_label and _is_argilla(source):
                records.add(source, _parquet_records(source))
            else:
                _describe_parquet(session, name, path, descriptions)
    for table, sheet in records.finished():
        with _naming(table.source.path):
            platform = table.platform.NAME if table.platform and table.platform in WITH_OUR_NAMES else None
            found = store(sheet, table.source.path, platform=platform, questions=table.export.questions)
            found["left_out"] = sorted({*found.get("left_out", ()), *table.export.left_out, *others.values()})
    if (counts := +records.shared.counts).keys() - {"answers"} and name == "aq_annotations":
        descriptions.append({"counts": counts, "input": None})


def _is_argilla(source: Source) -> bool:
    """Its data sets on the Hugging Face Hub are Parquet."""
    columns = source.session.read_parquet(literal_glob(source.path)).columns
    return argilla.recognises(dict.fromkeys(columns))


def _parquet_records(source: Source) -> Iterator[dict[str, Any]]:
    query = "select to_json(record) from read_parquet(?) as record"
    with source.session.cursor() as cursor:
        cursor.execute(query, [literal_glob(source.path)])
        while row := cursor.fetchone():
            yield DECODER.decode(row[0])


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ReadError, OSError, EOFError, duckdb.Error) as error:
        reason = str(error) if isinstance(error, ReadError) else f"cannot be read: {error}"
        raise ReadError(f"{path} {reason.splitlines()[0]}") from error


def _describe_parquet(
    session: duckdb.DuckDBPyConnection, name: str, path: Path, descriptions: list[Description]
) -> None:
    location = literal_glob(path.resolve())
    ((version,),) = session.execute(VERSION, [location]).fetchall()
    described = session.execute("describe from read_parquet(?, hive_types_autocast = false)", [location])
    table = _described(descriptions, name, path, [(title, kind) for title, kind, *_ in described.fetchall()])
    table.setdefault("parquet", []).append(location)
    table.setdefault("versions", []).append(version)


def _matching_files(pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
    found = [path] if path.is_file() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    # Office keeps a lock file beside each open document.
    paths = sorted(match for match in found if match.is_file() and not match.name.startswith("~$"))
    if not paths:
        fix = (
            f"For a folder, write {path}/*.csv"
            if path.is_dir()
            else f"A relative path starts at {Path.cwd()}"
        )
        raise ReadError(f"no file matches {pattern}. {fix}.")
    return paths


def _read_sheet(source: Source, magic: bytes, records: RecordTables) -> Sheet | None:
    """The content decides the format: files are often misnamed. None if `records` has taken all rows."""
    if magic == b"\xd0\xcf\x11\xe0":
        raise ReadError("is an old or encrypted Excel file. Save it as xlsx or CSV.")
    if magic == b"PK\x03\x04":
        sheet = read_workbook(source)
    else:
        path = plain_utf8(source.path, source.scratch)
        with path.open(encoding="utf-8") as file:
            start = "".join(file.read(4096).split())
        if (
            start.startswith(('{"', "[{", "[[", "{}"))
            or start == "[]"
            or re.search(JSON_NAME, source.path.name)
        ):
            table = records.add(source, json_records(path))
            return table.sheet() if table else None
        if start.startswith(("<?xml", "<annotations")):
            table = records.add(source, cvat.records_in(path))
            return table.sheet() if table else None
        sheet = read_delimited(source, path)
    if not records.wants([title.strip() for title in sheet.header]):
        return sheet
    table = records.add(source, records_of(sheet))
    return table.sheet() if table else None


def _described(
    descriptions: list[Description], name: str, path: Path, columns: list[tuple[str, str]], **more: Any
) -> Description:
    for known in descriptions:
        if (known["input"], known.get("columns"), known.get("questions")) == (
            name,
            columns,
            more.get("questions"),
        ):
            return known
    descriptions.append(
        {"input": name, "path": str(path), "columns": columns, "table_key": len(descriptions), **more}
    )
    return descriptions[-1]


def _store(
    session: duckdb.DuckDBPyConnection,
    sheet: Sheet,
    table_key: int,
    path: Path,
    is_glob: bool,
    may_be_guarded: bool,
) -> None:
    columns = [f"c{place}" for place in range(len(sheet.header))]
    for column in columns[len(session.table(STORE).columns) - 4 :]:
        session.execute(f"alter table {STORE} add column {column} varchar")
    # Files joined end to end repeat their header. Only an id's name is sure not to be a value.
    id_names = [
        (column, name)
        for column, name in zip(columns, sheet.header, strict=True)
        if re.search(ID_NAME, folded(name))
    ]
    is_header = (
        " and ".join(f"ltrim({column}, chr(65279) || ' ') = ${column}" for column, _ in id_names) or "false"
    )
    session.register("aq_sheet", sheet.rows)
    file, number = ("file", "number") if "file" in sheet.rows.columns else ("$file", "row_number() over ()")
    cells = (f"{UNGUARDED.format(column) if may_be_guarded else column} as {column}" for column in columns)
    session.execute(
        f"insert into {STORE} by name select {table_key} as table_key, coalesce({file}, $file) as file,"
        f" if({is_glob}, {file} || ':', '') || {number} as row_id, {', '.join(cells)}"
        f" from aq_sheet where trim(concat({', '.join(columns)})) != '' and ({is_header}) is not true",
        {"file": str(path)} | {column: name.lstrip() for column, name in id_names},
    )
    session.unregister("aq_sheet")
