"""CSV and TSV. Python looks at the first rows, and at a file that DuckDB rejects; DuckDB reads the data."""

import csv
import itertools
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from .sheet import ReadError, Sheet, Source, find_header, literal_glob
from .text import plain_utf8

DELIMITERS = ",\t;|"
SAMPLE_LINES = 200
MAX_ROW_BYTES = 1 << 24


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    header: list[str]
    lines_before_data: int
    is_quoted: bool = True
    is_ragged: bool = False


def read_delimited(source: Source) -> Sheet:
    csv.field_size_limit(MAX_ROW_BYTES)
    path = plain_utf8(source.path, source.scratch)
    dialect = _sniff(path, source.header_words)
    try:
        _scan(source, path, dialect).aggregate("count(columns(*))").fetchall()
    except duckdb.Error:
        dialect = _audit(path, dialect)
    return Sheet(dialect.header, _scan(source, path, dialect))


def _sniff(path: Path, words: frozenset[str]) -> Dialect:
    with path.open(encoding="utf-8", newline="") as file:
        lines = list(itertools.islice(file, SAMPLE_LINES))
    stated = re.match(r'"?sep=(.)', lines[0]) if lines else None
    if stated:
        lines[0] = "\n"
    options = []
    for delimiter in stated[1] if stated else DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter)
        rows = [(row, reader.line_num) for row in reader]
        index, score = find_header([row for row, _ in rows], words)
        options.append((score, Dialect(delimiter, *rows[index])))
    return max(options, key=lambda option: option[0])[1]


def _scan(source: Source, path: Path, dialect: Dialect) -> duckdb.DuckDBPyRelation:
    quote = '"' if dialect.is_quoted else ""
    return source.session.read_csv(
        literal_glob(path),
        auto_detect=False,
        header=False,
        skiprows=dialect.lines_before_data,
        columns={f"c{place}": "varchar" for place in range(len(dialect.header))},
        delimiter=dialect.delimiter,
        quotechar=quote,
        escapechar=quote,
        null_padding=dialect.is_ragged,
        parallel=not dialect.is_ragged,
        max_line_size=MAX_ROW_BYTES,
        hive_partitioning=False,
    )


def _audit(path: Path, dialect: Dialect) -> Dialect:
    """Name the line that is wrong, or find the harmless habit that made DuckDB reject the file."""
    width = len(dialect.header)
    lines_by_width: dict[int, int] = {}
    widths: Counter[int] = Counter()
    ends_empty = False
    with path.open(encoding="utf-8", newline="") as file:
        lines = itertools.islice(file, dialect.lines_before_data, None)
        quoting = csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE
        reader = csv.reader(lines, delimiter=dialect.delimiter, quoting=quoting, strict=True)
        line = dialect.lines_before_data + 1
        try:
            for row in reader:
                if any(cell.strip() for cell in row[width:]):
                    raise ReadError(_wrong_width(line, len(row), width))
                if any(cell.strip() for cell in row):
                    widths[len(row)] += 1
                    lines_by_width.setdefault(len(row), line)
                    ends_empty = ends_empty or (len(row) >= width and not row[-1])
                line = dialect.lines_before_data + reader.line_num + 1
        except csv.Error as error:
            # Tab-separated files often quote nothing, and then a quote is only a character.
            if dialect.delimiter == "\t" and dialect.is_quoted and not any('"' in name for name in dialect.header):
                if _never_quotes(path, dialect):
                    return _audit(path, replace(dialect, is_quoted=False))
            raise ReadError(f"line {line} has a quote that is misplaced or never closed. Mend the row.") from error

    # Some writers leave out empty fields at the end of a row. That is a habit: it shows in many rows.
    for short in sorted(size for size in widths if size < width):
        if ends_empty or widths[short] < min(max(2, widths.total() // 100), widths.total()):
            raise ReadError(_wrong_width(lines_by_width[short], short, width))
    return replace(dialect, is_ragged=True)


def _never_quotes(path: Path, dialect: Dialect) -> bool:
    with path.open(encoding="utf-8", newline="") as file:
        rows = (line.rstrip("\n").split("\t") for line in itertools.islice(file, dialect.lines_before_data, None))
        return all(len(row) == len(dialect.header) and '""' not in "".join(row) for row in rows if any(row))


def _wrong_width(line: int, found: int, expected: int) -> str:
    cause = "is cut short" if found < expected else "may hold an unquoted separator"
    return f"line {line} has {found} fields where the header has {expected}: it {cause}. Mend or remove the row."
