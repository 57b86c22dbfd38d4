"""JSON Lines, or an array of objects."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .platforms.export import Number
from .sheet import ReadError

DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=lambda _: None)


def json_records(path: Path) -> Iterator[dict[str, Any]]:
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
