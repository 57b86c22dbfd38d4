"""Records to tables of text. Keys become columns, and so do `key.inner` and the paths that the user names."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any

from .paths import along, steps_of
from .platforms import WITH_OUR_NAMES, label_studio, platform_of
from .platforms.export import Export, Record
from .rows import scan_csv
from .sheet import MAX_COLUMNS, ReadError, Sheet, Source, folded

MAX_DEPTH = 100
TOO_DEEP = f"nests deeper than the limit of {MAX_DEPTH} levels."


class RecordTable:
    """Rows on their way to a scratch file.

    Each starts with its file and its id, and the header grows as keys come.
    """

    def __init__(self, source: Source, path: Path, files: ExitStack) -> None:
        self.source, self.path, self.export = source, path, Export()
        self.header: list[str] = []
        self.description: Record = {}
        self._places: dict[str, int] = {}
        self._spellings: dict[tuple[str, bool], list[str]] = {}
        self._file = files.enter_context(path.open("w", encoding="utf-8", errors="replace", newline=""))
        self._writer = csv.writer(self._file, quoting=csv.QUOTE_ALL, lineterminator="\n")

    def add(self, record: Record, file: Path, number: int) -> None:
        cells = {self._place(key, record): _text(value) for key, value in _flattened(record)}
        if any(cell.strip() for cell in cells.values()):
            self._writer.writerow(
                [file, number, *(cells.get(place, "") for place in range(len(self.header)))]
            )

    def _place(self, key: str, record: Record) -> int:
        if key not in self._places:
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

    def sheet(self) -> Sheet:
        self.close()
        return scan_csv(self.source, self.path, self.header, is_ragged=True, leading=["file", "number"])


class RecordTables:
    """The records of one input.

    Where a file may hold one task or one annotator, it shows only some of the questions, so all files share a
    table. Any other file is a project's whole export, and has a table of its own.
    """

    def __init__(self, scratch: Path, files: ExitStack, paths: list[str], names_label: bool) -> None:
        self.scratch, self.files, self.paths, self.names_label = scratch, files, paths, names_label
        self.by_platform: dict[tuple[str, Path | None], RecordTable] = {}
        self._task_ids: dict[Any, Any] = {}

    def wants(self, header: list[str]) -> bool:
        """Whether a sheet's rows must be read as records: a platform needs unpacking, or a path goes into a
        cell.
        """
        goes_in = any(
            path not in header and steps_of(path)[0] in header and folded(path) not in map(folded, header)
            for path in self.paths
        )
        return goes_in or platform_of(dict.fromkeys(header, ""), self.names_label) is not None

    def add(self, source: Source, records: Iterable[Record]) -> RecordTable | None:
        """Gives the table of the file's records that belong to no platform, unless all do."""
        plain, number, is_empty = RecordTable(source, source.scratch / "records.csv", self.files), 0, True
        try:
            for record in records:
                table, rows, is_empty = plain, iter([record]), False
                if platform := platform_of(record, self.names_label):
                    table = self._table(source, platform, record)
                    table.export.file = source.path
                    rows = platform.rows(record, table.export)
                for row in rows:
                    for found in along(row, self.paths) if self.paths else [{}]:
                        number += 1
                        table.add(row | found, source.path, number)
        except RecursionError as error:
            raise ReadError(TOO_DEEP) from error
        except (KeyError, TypeError, AttributeError) as error:
            raise ReadError(
                f"looks like a platform's export, but its answer {number + 1} is not laid out like one."
            ) from error
        for table in [plain, *(own for (_, file), own in self.by_platform.items() if file == source.path)]:
            table.close()
        return plain if plain.header or is_empty else None

    def _table(self, source: Source, platform: ModuleType, record: Record) -> RecordTable:
        has_our_names = platform in WITH_OUR_NAMES
        key = platform.NAME, None if has_our_names or label_studio.is_storage_file(record) else source.path
        if key not in self.by_platform:
            table = self.by_platform[key] = RecordTable(
                source, self.scratch / f"{len(self.by_platform)}.csv", self.files
            )
            table.export.task_ids = self._task_ids
            table.description = {
                "platform": platform.NAME if has_our_names else None,
                "questions": table.export.questions,
            }
        return self.by_platform[key]


def records_of(sheet: Sheet) -> Iterator[Record]:
    for row in sheet.rows.fetchall():
        cells = [(cell or "").strip() for cell in row]
        if any(cells):
            yield dict(zip(map(str.strip, sheet.header), cells, strict=True))


def _flattened(record: Record) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        yield key, value
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())


def _text(value: Any) -> str:
    """A list of one value is that value. Other lists and objects stay JSON, which is refused as a label."""
    if isinstance(value, list) and len(value) == 1 and not isinstance(value[0], list | dict):
        value = value[0]
    if isinstance(value, str):
        return value
    if value is None or value in ([], {}):
        return ""
    _check_depth(value, 1)
    return json.dumps(value, ensure_ascii=False)


def _check_depth(value: Any, depth: int) -> None:
    if isinstance(value, list | dict):
        if depth > MAX_DEPTH:
            raise ReadError(TOO_DEEP)
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)
