"""CSV and TSV. Python looks at the first rows, and at a file that DuckDB rejects; DuckDB reads the data."""

import csv
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median_low

import duckdb

from .rows import MAX_ROW_BYTES, scan_csv
from .sheet import MAX_TITLE_ROWS, SAMPLE_ROWS, ReadError, Sheet, Source, find_header, folded, literal_glob

SNIFFED_LINES = 20
# Ignoring errors holds the sniffer to the first line's width, whatever would split the cells more.
SNIFF = """
    select delimiter from sniff_csv(
        ?, max_line_size = ?, ignore_errors = true, all_varchar = true,
        quote = '"', escape = '"', comment = ''
    )
"""


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    header: list[str]
    lines_before_data: int
    is_quoted: bool = True


def read_delimited(source: Source, path: Path) -> Sheet:
    csv.field_size_limit(MAX_ROW_BYTES)
    dialect = _find_dialect(source, path)
    data, has_header = path, dialect.lines_before_data == 1
    if not has_header:
        # DuckDB skips records rather than lines, and a title with a line break would cost a row of data.
        data = source.scratch / "data.csv"
        with path.open("rb") as file, data.open("wb") as copy:
            copy.writelines(itertools.islice(file, dialect.lines_before_data, None))
    scan = partial(scan_csv, source, data, dialect.header, dialect.delimiter, has_header)
    try:
        scan().rows.aggregate("count(columns(*))").fetchall()
    except duckdb.Error:
        return scan(is_quoted=_audit(path, dialect).is_quoted, is_ragged=True)
    return scan()


def _find_dialect(source: Source, path: Path) -> Dialect:
    words = source.header_words
    with path.open(encoding="utf-8", newline="") as file:
        lines = list(itertools.islice(file, SAMPLE_ROWS))
    stated = re.match(r'"?sep=(.)', lines[0]) if lines else None
    if stated:
        return _header(["\n", *lines[1:]], stated[1], words)[0]
    # One known name alone may be a title's word or a value.
    starts = [start for start, line in enumerate(lines[:MAX_TITLE_ROWS]) if line.strip()]
    named = [start for start in starts if _known(re.split(r'[,;\t|"]', lines[start]), words) > 1]
    # A title misleads the sniffer, so it starts from each line that may be the header, the likeliest first.
    tried = []
    for start, delimiter in _sniffed(source, lines, dict.fromkeys(named + starts)):
        dialect, is_table = _header(lines, delimiter, words)
        is_table &= dialect.lines_before_data <= start + 1 + "".join(dialect.header).count("\n")
        known = _known(dialect.header, words)
        # If no line heads a table, the widest header is the one that the audit should name a fault by.
        tried.append(((known, math.inf if is_table else len(dialect.header)), dialect))
        if known > 1 or (is_table and not named):
            break
    return max(tried, key=lambda option: option[0])[1] if tried else _header(lines, ",", words)[0]


def _known(cells: list[str], words: frozenset[str]) -> int:
    return len(set(map(folded, cells)) & words)


def _sniffed(source: Source, lines: list[str], starts: Iterable[int]) -> Iterator[tuple[int, str]]:
    """DuckDB's separator from each start, and then for that line alone, as the rest may be broken."""
    sample = source.scratch / "sample.csv"
    for start, size in itertools.product(starts, (SNIFFED_LINES, 1)):
        sample.write_text("".join(lines[start : start + size]), encoding="utf-8", newline="")
        with suppress(duckdb.InvalidInputException):
            yield start, source.session.execute(SNIFF, [literal_glob(sample), MAX_ROW_BYTES]).fetchall()[0][0]


def _header(lines: list[str], delimiter: str, words: frozenset[str]) -> tuple[Dialect, bool]:
    """The header under this separator, and whether the separator splits it, the next row and most others."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(row, reader.line_num) for row in reader]
    except csv.Error as error:
        raise ReadError(f"line {reader.line_num} is longer than the limit of 16 MiB.") from error
    index, _ = find_header([row for row, _ in rows], words)
    is_split = [len(row) > 1 for row, _ in rows[index:] if "".join(row).strip()]
    return Dialect(delimiter, *rows[index]), all(is_split[:2]) and median_low(is_split)


def _audit(path: Path, dialect: Dialect) -> Dialect:
    """Name the line that is wrong, or find the harmless habit that made DuckDB reject the file."""
    width = len(dialect.header)
    lines_by_width: dict[int, int] = {}
    widths: Counter[int] = Counter()
    ends_empty = False
    with path.open(encoding="utf-8", newline="") as file:
        lines = itertools.islice(file, dialect.lines_before_data, None)
        quote = '"' if dialect.is_quoted else None
        reader = csv.reader(
            lines, delimiter=dialect.delimiter, quotechar=quote, skipinitialspace=True, strict=True
        )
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
            if dialect.delimiter == "\t" and dialect.is_quoted and _never_quotes(path, dialect):
                return _audit(path, replace(dialect, is_quoted=False))
            raise ReadError(
                f"line {line} has a quote that is misplaced or never closed. Mend the row."
            ) from error

    # Some writers leave out empty fields at the end of a row. That is a habit: it shows in many rows.
    for short in sorted(size for size in widths if size < width):
        if ends_empty or widths[short] < min(max(2, widths.total() // 100), widths.total()):
            raise ReadError(_wrong_width(lines_by_width[short], short, width))
    return dialect


def _never_quotes(path: Path, dialect: Dialect) -> bool:
    with path.open(encoding="utf-8", newline="") as file:
        header = next(itertools.islice(file, dialect.lines_before_data - 1, None))
        rows = (line.rstrip("\n").split("\t") for line in file)
        return '"' not in header and all(
            len(row) == len(dialect.header) and '""' not in "".join(row) for row in rows if any(row)
        )


def _wrong_width(line: int, found: int, expected: int) -> str:
    cause = "is cut short" if found < expected else "may hold an unquoted separator"
    return (
        f"line {line} has {found} fields where the header has {expected}: it {cause}. Mend or remove the row."
    )
