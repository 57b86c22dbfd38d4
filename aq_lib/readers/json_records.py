"""JSON Lines, or an array of objects. Keys become columns; so does `key.inner`, one level down."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import label_studio
from .rows import sheet_of_rows
from .sheet import MAX_COLUMNS, ReadError, Sheet, Source, folded

MAX_DEPTH = 100
TOO_DEEP = f"nests deeper than the limit of {MAX_DEPTH} levels."


# Numbers stay as written, so that a long id loses no digit.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


def read_json(source: Source, path: Path) -> Sheet:
    header: list[str] = []
    places: dict[str, int] = {}

    def row(record: dict[str, Any]) -> list[str]:
        cells = [""] * len(header)
        for key, value in _flattened(record):
            if key not in places:
                # Records that spell a key differently still mean one column.
                twins = (
                    place for name, place in places.items() if name not in record and _spelt_alike(name, key)
                )
                places[key] = next(twins, len(header))
                if places[key] == len(header):
                    header.append(key)
                    cells.append("")
                if len(header) > MAX_COLUMNS:
                    raise ReadError(f"has more than the limit of {MAX_COLUMNS} different keys.")
            cells[places[key]] = _text(value)
        return cells

    try:
        rows = (row(answer) for record in _records(path) for answer in label_studio.unpacked(record))
        return sheet_of_rows(source, header, rows)
    except RecursionError as error:
        raise ReadError(TOO_DEEP) from error


def _spelt_alike(name: str, other: str) -> bool:
    return folded(name) == folded(other) and name.startswith("_") == other.startswith("_")


def _records(path: Path) -> Iterator[dict[str, Any]]:
    for line, value in _documents(path):
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise ReadError(f"line {line} holds something other than objects with named fields.")
            yield record


def _documents(path: Path) -> Iterator[tuple[int, Any]]:
    """Each JSON value with its line: line by line while that works, then the rest as indented values."""
    with path.open(encoding="utf-8", newline="\n") as file:
        for line, text in enumerate(file, 1):
            if text.strip():
                try:
                    value = DECODER.decode(text)
                except json.JSONDecodeError:
                    yield from _spread_documents(text + file.read(), line)
                else:
                    yield line, value


def _spread_documents(text: str, first_line: int) -> Iterator[tuple[int, Any]]:
    line, position = first_line, 0
    while position < len(text):
        if text[position].isspace() or text[position] == ",":
            end = position + 1
        else:
            try:
                value, end = DECODER.raw_decode(text, position)
            except json.JSONDecodeError as error:
                is_own_line = text[position] == "{" and text[position + 1 : position + 2] not in "\n"
                where = line if is_own_line else first_line + error.lineno - 1
                raise ReadError(
                    f"line {where} is not valid JSON, or is cut short. Mend or remove it."
                ) from error
            yield line, value
        line += text.count("\n", position, end)
        position = end


def _flattened(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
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
