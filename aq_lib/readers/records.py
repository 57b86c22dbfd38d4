"""Records to tables of text. Keys become columns, and so do `key.inner` and the paths that the user names."""

import csv
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pandas as pd

from . import hindsight
from .pages import LISTS, Pages
from .paths import along, steps_of
from .platforms import WITH_OUR_NAMES, label_studio, platform_of
from .platforms.export import Export, Record, Rewrite, Shared
from .rows import scan_csv
from .sheet import MAX_COLUMNS, ReadError, Sheet, Source, folded

JSON = json.JSONEncoder(ensure_ascii=False)
MAX_DEPTH = 100
TOO_DEEP = f"nests deeper than the limit of {MAX_DEPTH} levels."


class RecordTable:
    """Rows on their way to a scratch file.

    Each starts with its file and its id, and the header grows as keys come.
    """

    def __init__(self, source: Source, path: Path, files: ExitStack) -> None:
        self.source, self.path, self.export = source, path, Export()
        self.header: list[str] = []
        self.platform: ModuleType | None = None
        self._places: dict[str, int] = {}
        self._spellings: dict[tuple[str, bool], list[str]] = {}
        self._file = files.enter_context(path.open("w", encoding="utf-8", errors="replace", newline=""))
        self._writer = csv.writer(self._file, quoting=csv.QUOTE_ALL, lineterminator="\n")

    def add(self, record: Record, file: str, number: int) -> None:
        places, row = self._places, [""] * len(self.header)
        for key, value in _flattened(record):
            if (place := places.get(key)) is None:
                place = self._place(key, record)
                row += [""] * (len(self.header) - len(row))
            if value is not None:
                row[place] = value if isinstance(value, str) else _text(value)
        if any(map(str.strip, row)):
            self._writer.writerow([file, number, *row])

    def _place(self, key: str, record: Record) -> int:
        # Records that spell a key differently still mean one column.
        alike = self._spellings.setdefault((folded(key), key.startswith("_")), [])
        self._places[key] = next(
            (self._places[name] for name in alike if name not in record), len(self.header)
        )
        alike.append(key)
        self.header += [key] * (self._places[key] == len(self.header))
        if len(self.header) > MAX_COLUMNS:
            raise ReadError(f"has more than the limit of {MAX_COLUMNS} different keys.")
        return self._places[key]

    def close(self) -> None:
        self._file.close()

    def sheet(self, rewrites: Iterable[Rewrite] = ()) -> Sheet:
        self.close()
        rows = scan_csv(self.source, self.path, self.header, is_ragged=True, leading=["file", "number"]).rows
        columns = {name: f"c{place}" for name, place in self._places.items()} | {"aq.file": "file"}
        for column, by, values, is_for_blanks in rewrites:
            if values and {column, *by} <= columns.keys():
                names = [f"old_{place}" for place in range(len(by))]
                changes = pd.DataFrame([(*key, new) for key, new in values.items()], columns=[*names, "new"])
                on = " and ".join(f"{columns[name]} = {old}" for name, old in zip(by, names, strict=True))
                cell = columns[column]
                value = f"coalesce(nullif({cell}, ''), new)" if is_for_blanks else f"coalesce(new, {cell})"
                rows = rows.join(self.source.session.from_df(changes), on, "left").project(
                    f"* exclude ({', '.join(names)}, new) replace ({value} as {cell})"
                )
        return Sheet(self.header, rows)


class Wanted(NamedTuple):
    """What the user's settings say about the reading of an input."""

    paths: Sequence[str] = ()
    names_label: bool = False
    # They chose the ids or the projects, which then stay as they are.
    names_tasks: bool = False
    blanks: Collection[str] = ()


class RecordTables:
    """The records of one input.

    Where a file may hold one task or one annotator, it shows only some of the questions, so all files share a
    table. Any other file is a project's whole export, and has a table of its own.
    """

    def __init__(self, scratch: Path, files: ExitStack, wanted: Wanted) -> None:
        self.scratch, self.files, self.wanted = scratch, files, wanted
        self.by_platform: dict[tuple[str, Path | None], RecordTable] = {}
        self.shared, self.pages = Shared(wanted.blanks), Pages()

    def wants(self, header: list[str]) -> bool:
        """Whether a sheet's rows must be read as records: a platform needs unpacking, or a path goes into a
        cell.
        """
        goes_in = any(
            path not in header and steps_of(path)[0] in header and folded(path) not in map(folded, header)
            for path in self.wanted.paths
        )
        return goes_in or platform_of(dict.fromkeys(header, ""), self.wanted.names_label) is not None

    def add(self, source: Source, records: Iterable[Record]) -> RecordTable | None:
        """Gives the table of the file's records that belong to no platform, unless all do."""
        plain, number, is_empty = RecordTable(source, source.scratch / "records.csv", self.files), 0, True
        file, paths = str(source.path), self.wanted.paths
        try:
            for record in self._unwrapped(records):
                table, rows, is_empty = plain, iter([record]), False
                if platform := platform_of(record, self.wanted.names_label):
                    table = self._table(source, platform, record)
                    table.export.file = source.path
                    rows = platform.rows(record, table.export)
                for row in rows:
                    for found in (row | each for each in along(row, paths)) if paths else [row]:
                        number += 1
                        table.add(found, file, number)
        except RecursionError as error:
            raise ReadError(TOO_DEEP) from error
        except (KeyError, TypeError, AttributeError) as error:
            raise ReadError(
                f"looks like a platform's export, but its answer {number + 1} is not laid out like one."
            ) from error
        for table in [plain, *(own for (_, path), own in self.by_platform.items() if path == source.path)]:
            table.close()
        return plain if plain.header or is_empty else None

    def _unwrapped(self, records: Iterable[Record]) -> Iterator[Record]:
        """An API gives a platform's records in pages."""
        for record in records:
            held = [] if LISTS.isdisjoint(record) else self.pages.add(record)
            is_page = (
                held
                and platform_of(held[0], False)
                and not platform_of(record, False)
                and not self.wanted.paths
            )
            yield from held if is_page else [record]

    def _table(self, source: Source, platform: ModuleType, record: Record) -> RecordTable:
        has_our_names = platform in WITH_OUR_NAMES
        key = platform.NAME, None if has_our_names or label_studio.is_storage_file(record) else source.path
        if key not in self.by_platform:
            table = self.by_platform[key] = RecordTable(
                source, self.scratch / f"{len(self.by_platform)}.csv", self.files
            )
            table.platform, table.export.shared = platform, self.shared
        return self.by_platform[key]

    def finished(self) -> Iterator[tuple[RecordTable, Sheet]]:
        """The platforms' tables, with what only all the files together show."""
        tables, counts = list(self.by_platform.values()), self.shared.counts
        ids = {} if self.wanted.names_tasks else hindsight.joined_ids([table.export for table in tables])
        counts["joined_by_content"] += len(ids)
        counts["missing_answers"] += max(0, self.pages.n_declared - self.pages.n_held)
        counts["missing_last_page"] += self.pages.lacks_last
        counts["answers"] += self.pages.n_held
        for table in tables:
            export = table.export
            rewrites = [*getattr(table.platform, "rewrites", lambda _: ())(export)]
            rewrites += [*hindsight.not_asked(export), *hindsight.named_scores(export)]
            if column := getattr(table.platform, "TASK_ID", None):
                rewrites.append(Rewrite(column, ("aq.file", column), ids))
            counts["unclear_silence"] += hindsight.n_unclear_silences(export)
            yield table, table.sheet(rewrites)


def records_of(sheet: Sheet) -> Iterator[Record]:
    for row in sheet.rows.fetchall():
        cells = [(cell or "").strip() for cell in row]
        if any(cells):
            yield dict(zip(map(str.strip, sheet.header), cells, strict=True))


def _flattened(record: Record) -> Iterable[tuple[str, Any]]:
    if dict not in map(type, record.values()):
        return record.items()
    cells = []
    for key, value in record.items():
        cells.append((key, value))
        if isinstance(value, dict):
            cells += [(f"{key}.{inner}", item) for inner, item in value.items()]
    return cells


def _text(value: Any) -> str:
    """A list of one value is that value. Other lists and objects stay JSON, which is refused as a label."""
    if isinstance(value, list) and len(value) == 1 and not isinstance(value[0], list | dict):
        value = value[0]
    if isinstance(value, str):
        return value
    if value is None or value in ([], {}):
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    _check_depth(value, 1)
    return JSON.encode(value)


def _check_depth(value: Any, depth: int) -> None:
    if isinstance(value, list | dict):
        if depth > MAX_DEPTH:
            raise ReadError(TOO_DEEP)
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)
