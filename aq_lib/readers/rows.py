"""Rows that Python has produced, handed to DuckDB through a file so that they are never all in memory."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from .sheet import MAX_COLUMNS, ReadError, Sheet, Source, literal_glob

MAX_ROW_BYTES = 1 << 24


def sheet_of_rows(source: Source, header: list[str], rows: Iterable[Sequence[str]]) -> Sheet:
    """`header` may grow while `rows` is consumed; earlier rows are padded."""
    path = source.scratch / "rows.csv"
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    return scan_csv(source, path, header, is_ragged=True)


def scan_csv(
    source: Source,
    path: Path,
    header: list[str],
    delimiter: str = ",",
    has_header: bool = False,
    is_quoted: bool = True,
    is_ragged: bool = False,
    leading: Sequence[str] = (),
) -> Sheet:
    if not 0 < len(header) <= MAX_COLUMNS:
        raise ReadError(f"has more than the limit of {MAX_COLUMNS} columns." if header else "is empty.")
    quote = '"' if is_quoted else ""
    rows = source.session.read_csv(
        literal_glob(path),
        auto_detect=False,
        header=False,
        skiprows=int(has_header),
        columns=dict.fromkeys(leading, "varchar") | {f"c{place}": "varchar" for place in range(len(header))},
        delimiter=delimiter,
        quotechar=quote,
        escapechar=quote,
        null_padding=is_ragged,
        parallel=not is_ragged,
        max_line_size=MAX_ROW_BYTES,
        hive_partitioning=False,
    )
    return Sheet(header, rows)
