"""Figures as they are compared, and as they are put in a sentence."""

import math
from collections.abc import Sequence

from . import limits


def rounded(value: float) -> float:
    """A float as it is compared and ranked: the order of summing must not decide an outcome.

    >>> rounded(0.1 + 0.2) == 0.3
    True
    """
    return round(value, 10)


def known(value: float, otherwise: float) -> float:
    """NaN stands for a figure that is not measured."""
    return otherwise if math.isnan(value) else value


def _half_up(value: float, digits: int) -> float:
    # Python's own rounding takes a half to the even digit, and a reader expects 12.5% to be 13%.
    return math.copysign(math.floor(abs(value) * 10.0**digits + 0.5), value) / 10.0**digits + 0.0


def percent(share: float) -> str:
    """
    >>> percent(0.125), percent(0.1249), percent(-0.001)
    ('13%', '12%', '0%')
    """
    return f"{_half_up(100 * _half_up(share, 6), 0):.0f}%"


def figure(value: float, digits: int = 2) -> str:
    """
    >>> figure(0.125), figure(-0.001), figure(2.25, 1)
    ('0.13', '0.00', '2.3')
    """
    return f"{_half_up(_half_up(value, 6), digits):.{digits}f}"


def counted(n: int, one: str, several: str) -> str:
    """
    >>> counted(1, "worker shows", "workers show"), counted(2, "worker shows", "workers show")
    ('1 worker shows', '2 workers show')
    """
    return f"{n:,} {one if n == 1 else several}"


def some_names(names: Sequence[str]) -> str:
    """
    >>> some_names(["a", "b"]), some_names(["w"] * 21)[-15:]
    ('a, b', 'w, w and 1 more')
    """
    more = len(names) - limits.MAX_LISTED_WORKERS
    return ", ".join(names[: limits.MAX_LISTED_WORKERS]) + (f" and {more} more" if more > 0 else "")


# More of these is better. Of any other label, a system only has more or less.
GOOD_LABELS = ("pass", "passed", "correct", "good", "acceptable", "safe", "helpful", "yes", "true", "1")
