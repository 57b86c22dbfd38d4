"""Paths into nested records, such as `meta.rater.id`, `tags[0]` or `answers[].label`.

A path through a list gives a row for each of its items, and lists that stand side by side are read in step:

>>> record = {"votes": [{"by": {"id": "a"}}, {"by": {"id": "b"}}], "labels": ["x", "y"]}
>>> list(along(record, ["votes.by.id", "labels[]"]))
[{'votes.by.id': 'a', 'labels[]': 'x'}, {'votes.by.id': 'b', 'labels[]': 'y'}]
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from .platforms.export import Number, Record
from .sheet import ReadError

EACH = "[]"


def steps_of(path: str) -> list[str]:
    return re.findall(r"\[\]|[^.\[\]]+", path.removeprefix("$."))


def along(record: Record, paths: Sequence[str]) -> Iterator[Record]:
    """The values of those paths that the record has, and that are not simply one of its keys."""
    return _rows({path: (record, steps_of(path)) for path in paths if path not in record})


def _rows(walks: dict[str, tuple[Any, list[str]]]) -> Iterator[Record]:
    stops = {path: stop for path, walk in walks.items() if (stop := _walked(*walk))}
    sizes = {path: len(value) for path, (value, steps) in stops.items() if steps}
    if not sizes:
        yield {path: value for path, (value, _) in stops.items()}
        return
    if len(set(sizes.values())) > 1:
        raise ReadError(f"has a record in which {' and '.join(sizes)} are lists of different lengths.")
    for place in range(max(sizes.values())):
        yield from _rows(
            {
                path: (value[place], steps[steps[0] == EACH :]) if steps else (value, [])
                for path, (value, steps) in stops.items()
            }
        )


def _walked(value: Any, steps: list[str]) -> tuple[Any, list[str]] | None:
    """As far as the path's end or the next list to unnest, with the steps that are left.

    None if it leads nowhere.
    """
    for place, step in enumerate(steps):
        if isinstance(value, str):
            # A cell of a sheet may hold JSON.
            with suppress(json.JSONDecodeError):
                value = json.loads(value, parse_int=Number, parse_float=Number)
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and not step.isdigit():
            return value, steps[place:]
        elif isinstance(value, list) and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value, []
