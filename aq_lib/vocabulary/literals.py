"""Lists and objects in a cell of text.

Most are JSON. Python's own printing has single quotes, and an engine that casts a list to text has none.
"""

import json
import re
from typing import Any

QUOTED = re.compile(r"""\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')\s*""", re.DOTALL)
BARE = re.compile(r"[^,\]}]*")
BARE_KEY = re.compile(r"[^:,\]}]*")
OPENING = re.compile(r"\s*([\[{])")
CLOSING = re.compile(r"\s*[\]}]\s*")
ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", re.DOTALL)
CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
JSON = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=str)


def literal(text: str) -> Any:
    """Numbers stay text, as they were written. Text that is no whole list or object gives None.

    >>> literal('[1.0, "a"]'), literal("[{'start': 0, label: B:PER}]"), literal("[a, b"), literal("a")
    (['1.0', 'a'], [{'start': '0', 'label': 'B:PER'}], None, None)
    """
    if not OPENING.match(text):
        return None
    try:
        try:
            # PostgreSQL prints an empty array as {}.
            return JSON.decode(text) or []
        except json.JSONDecodeError:
            value, end = _value(text, 0, BARE)
            return value if end == len(text) else None
    except (IndexError, RecursionError):
        return None


def _value(text: str, start: int, bare: re.Pattern[str]) -> tuple[Any, int]:
    if found := OPENING.match(text, start):
        return _container(text, found.end(), is_object=found[1] == "{")
    if found := QUOTED.match(text, start):
        return ESCAPE.sub(_unescaped, found[1] or found[2] or ""), found.end()
    found = bare.match(text, start)
    assert found
    return found[0].strip(), found.end()


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else CONTROLS.get(found[1], found[1])


def _container(text: str, place: int, is_object: bool) -> tuple[Any, int]:
    """Braces without keys hold a list, as PostgreSQL's arrays do."""
    items, entries = [], {}
    while not (closing := CLOSING.match(text, place)):
        item, place = _value(text, place, BARE_KEY if is_object else BARE)
        if text[place] == ":" and isinstance(item, str):
            entries[item], place = _value(text, place + 1, BARE)
        else:
            items.append(item)
        if text[place] not in ",]}":
            raise IndexError
        place += text[place] == ","
    return entries or items, closing.end()
