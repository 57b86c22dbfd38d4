"""Small tables as lists of named tuples, which is what rules take and give.

A float that is not known is NaN, so that every comparison with it is false. Any other type has None.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, get_args

import pandas as pd

Record = TypeVar("Record", bound=tuple[Any, ...])
Item = TypeVar("Item")
Key = TypeVar("Key")

SQL_TYPES = {int: "bigint", float: "double", bool: "boolean", str: "string"}


def _types(record: type[Record]) -> dict[str, type]:
    return {name: (get_args(hint) or [hint])[0] for name, hint in record.__annotations__.items()}


def schema_of(record: type[Record]) -> dict[str, str]:
    return {name: SQL_TYPES[kind] for name, kind in _types(record).items()}


def records(rows: pd.DataFrame, record: type[Record]) -> list[Record]:
    """Engines differ in how they give NULL, and whole numbers beside it. A column that is absent is NULL.

    >>> from typing import NamedTuple
    >>> Row = NamedTuple("Row", [("key", int | None), ("share", float)])
    >>> records(pd.DataFrame({"key": [1.0, None], "share": [None, 1]}), Row)
    [Row(key=1, share=nan), Row(key=None, share=1.0)]
    """

    def column(values: "pd.Series[Any]", kind: type) -> list[Any]:
        if kind is float:
            return values.astype(float).tolist()
        return [
            None if is_null else kind(value)
            for value, is_null in zip(values.tolist(), values.isna(), strict=True)
        ]

    types = _types(record)
    rows = rows.reindex(columns=list(types))
    return list(map(record, *(column(rows[name], kind) for name, kind in types.items())))


def frame(rows: Iterable[Record], record: type[Record]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(_types(record)))


def stacked(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """There may be no frames. If none has rows, the first gives the columns."""
    frames = list(frames)
    return pd.concat(
        [rows for rows in frames if len(rows)] or frames[:1] or [pd.DataFrame()], ignore_index=True
    )


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> defaultdict[Key, list[Item]]:
    """A key that does not occur has an empty list.

    >>> grouped(["a", "to", "b"], len)[1]
    ['a', 'b']
    """
    found: defaultdict[Key, list[Item]] = defaultdict(list)
    for item in items:
        found[key(item)].append(item)
    return found
