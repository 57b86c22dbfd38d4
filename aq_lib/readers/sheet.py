"""What every reader shares: its arguments, its error, and the search for the header row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

MAX_TITLE_ROWS = 30
MAX_COLUMNS = 2000
SAMPLE_ROWS = 200


class ReadError(Exception):
    """A file that cannot be read. The text goes to the user, after the file's name."""


@dataclass(frozen=True)
class Source:
    session: duckdb.DuckDBPyConnection
    path: Path
    header_words: frozenset[str]
    scratch: Path


@dataclass(frozen=True)
class Sheet:
    """A file's header, and its rows as text columns in the same order."""

    header: list[str]
    rows: duckdb.DuckDBPyRelation


def folded(name: str) -> str:
    return re.sub(r"[\s_.:-]+", "", name.lower())


def literal_glob(path: Path) -> str:
    """DuckDB takes every path as a glob."""
    return re.sub(r"([*?\[])", r"[\1]", str(path))


def find_header(rows: Sequence[Sequence[str]], words: frozenset[str]) -> tuple[int, tuple[int, int]]:
    """The index of the header among a file's first rows, and how convincing it is (higher is better).

    The header is the first row with the most known names or, failing that, the first that is as full as
    the data. One known name alone may be a title's word or a value, so it needs a full row too.
    """
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise ReadError("is empty.")
    usual = Counter(count for count in reversed(filled) if count).most_common(1)[0][0]
    # A header may leave an index column unnamed.
    enough = usual - 1 if usual > 3 else usual
    known = [len({folded(cell) for cell in row} & words) for row in rows[:MAX_TITLE_ROWS]]
    if max(known) >= min(2, usual):
        index = known.index(max(known))
    else:
        index = next(
            place
            for place, count in enumerate(filled)
            if count >= enough or (count == usual - 1 > 1 and not rows[place][0].strip())
        )
    as_wide = sum(len(row) == len(rows[index]) for row in rows[index:]) / len(rows[index:])
    return index, (len({folded(cell) for cell in rows[index]} & words), round(filled[index] * (1 + as_wide)))
