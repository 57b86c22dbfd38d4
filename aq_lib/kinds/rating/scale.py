"""What the numbers themselves show of their scale: marks for thousands, far values, and other scales."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import isnan

import numpy as np

from ... import limits
from ...checks.problem import DOUBT, Problem
from ...records import grouped
from ...settings import Asked
from ...stats.arrays import Flags, Floats
from ...vocabulary.marks import Use
from ...vocabulary.sources import Mismatch
from ...vocabulary.text import number

# A fraction, or thousands.
EITHER = re.compile("[-+]?[1-9][0-9]{0,2}([,.])[0-9]{3}")
GROUPED = re.compile(
    r"([-+]?[1-9][0-9]{0,2}(?P<mark>[,. '’])[0-9]{3}(?:(?P=mark)[0-9]{3})*)(?:(?!(?P=mark))[,.]([0-9]+))?"
)


def without_thousands(uses: Mapping[str, int]) -> dict[str, str]:
    """1,200 is a thousand and more beside 800, and a fraction beside 0.8.

    >>> without_thousands({"1,200": 1, "800": 1, "1 234,5": 1}), without_thousands({"1,200": 1, "0.8": 1})
    ({'1,200': '1200', '1 234,5': '1234.5'}, {})
    """
    spelt = {text: " ".join(text.split()) for text in uses}
    sizes = grouped(
        (text for text in spelt.values() if not isnan(number(text))),
        lambda text: bool(EITHER.fullmatch(text)),
    )
    clear, small = ([abs(number(text)) for text in sizes[is_either]] for is_either in (False, True))
    is_large = bool(clear and small) and np.median(clear) >= limits.MIN_THOUSANDS_RATIO * np.median(small)
    # Beside 45.5, the same mark in 1.250 is a decimal point too.
    decimal_marks = {
        mark
        for text in spelt.values()
        if not GROUPED.fullmatch(text)
        for mark in ",."
        if mark in text and not isnan(number(text))
    }
    changes = {}
    for text, plain in spelt.items():
        either = EITHER.fullmatch(plain)
        if (found := GROUPED.fullmatch(plain)) and (
            not either or (is_large and either[1] not in decimal_marks)
        ):
            changes[text] = found[1].replace(found["mark"], "") + (f".{found[3]}" if found[3] else "")
    return changes


def unclear_numbers(uses: Sequence[Use]) -> Iterator[Problem]:
    """Where all numbers have a comma before three digits, the order holds either way, but not the size."""
    given = [use for use in uses if use.match.label_key and use.n and not use.match.is_declared]
    if given and all((found := EITHER.fullmatch(use.spelling)) and found[1] == "," for use in given):
        yield Problem(
            "unclear_numbers",
            DOUBT,
            f'Ratings such as "{min(use.spelling for use in given)}" are read as fractions. If the comma '
            "marks thousands, save them without it.",
            sum(use.n for use in given),
        )


def _counted(uses: Sequence[Use]) -> tuple[Floats, Floats]:
    """The different values in order, and how often each is given."""
    given = [(use.match.position, use.n) for use in uses if use.match.label_key and use.n]
    values, places = np.unique([value for value, _ in given], return_inverse=True)
    return values, np.bincount(places, [n for _, n in given], len(values)).astype(float)


def _n_far(values: Floats, counts: Floats) -> int:
    """How many of the highest values lie beyond a gap as wide as all the rest."""
    above = 1 - counts.cumsum()[:-1] / counts.sum()
    # Far values at the other end must not widen the rest.
    low = values[np.searchsorted(counts.cumsum(), limits.MAX_OFF_SCALE_SHARE / 2 * counts.sum())]
    n_points = np.arange(1, len(values)) - np.searchsorted(values, low)
    is_gap = (
        (np.diff(values) >= values[:-1] - low)
        & (above <= limits.MAX_FAR_SHARE)
        & (n_points >= limits.MIN_SCALE_POINTS)
    )
    # A long tail has many values beyond its gaps, and codes and typos have few.
    is_gap &= np.arange(len(values) - 1, 0, -1) <= np.maximum(
        n_points, limits.MAX_LISTED_LABELS * (above <= limits.MAX_OFF_SCALE_SHARE)
    )
    return len(values) - 1 - int(is_gap.argmax()) if is_gap.any() else 0


def _variance(values: Floats, counts: Floats) -> float:
    return float(np.average((values - np.average(values, weights=counts)) ** 2, weights=counts))


def far_values(uses: Sequence[Use], asked: Asked) -> tuple[Floats, Floats, Flags]:
    """The values and their counts, and which of them are far off the scale that the others use."""
    values, counts = _counted(uses)
    is_far = np.zeros(len(values), bool)
    if len(values) > limits.MIN_SCALE_POINTS and not any(use.match.is_declared for use in uses):
        if asked.max is None:
            is_far[len(values) - _n_far(values, counts) :] = True
        if asked.min is None:
            is_far[: _n_far(-values[::-1], counts[::-1])] = True
            # The usual code for an error, under a scale that starts at 1.
            is_far[0] |= values[0] == -1 and values[1] >= 1
    return values, counts, is_far


def off_scale_values(uses: Sequence[Use], asked: Asked) -> Iterator[Problem]:
    values, counts, is_far = far_values(uses, asked)
    rest = values[~is_far]
    if (
        is_far.any()
        and len(rest)
        and _variance(rest, counts[~is_far]) < (1 - limits.MAX_FAR_VARIANCE_SHARE) * _variance(values, counts)
    ):
        listed = ", ".join(f"{value:g}" for value in values[is_far][: limits.MAX_LISTED_ERRORS])
        yield Problem(
            "off_scale_values",
            DOUBT,
            f"Some ratings ({listed}) lie far from the rest, which run from {rest[0]:g} to {rest[-1]:g}. "
            "They may be typos, or codes for an error. Give the ends of the scale as min and max in "
            "aq_questions, and list any code in aq_missing_labels.",
            int(counts[is_far].sum()),
        )


def other_scale(
    people: Sequence[Use], given: Sequence[Use], asked: Asked, is_expert: bool = False
) -> Mismatch | None:
    """A narrow range within people's is a poor rater, unless it holds only shares.

    The far values of all but the experts are among those of `off_scale_values`.
    """
    (usual, n_usual, is_far), (values, counts, is_stray) = far_values(people, asked), far_values(given, asked)
    usual, strays, values, counts = usual[~is_far], values[is_stray], values[~is_stray], counts[~is_stray]
    if min(len(usual), len(values)) < 2 or counts.sum() < limits.MIN_APART_ROWS:
        return None
    is_stated = None not in (asked.min, asked.max) or any(use.match.is_declared for use in people)
    (low, high), (first, last) = usual[[0, -1]], values[[0, -1]]
    overlap = (min(high, last) - max(low, first)) / (max(high, last) - min(low, first))
    is_shares = (
        first >= 0
        and last <= 1
        and high > 2
        and overlap < limits.MIN_SCALE_OVERLAP
        and (low >= 1 or bool((values % 1).any()))
    )
    n_off = int(counts[(values < low) | (values > high)].sum())
    is_off = (
        not is_stated
        and n_usual.sum() >= limits.MIN_SCALE_ROWS
        and n_off > limits.MAX_OFF_SCALE_SHARE * counts.sum()
    )
    is_wider = last - first > (high - low) / limits.MIN_SCALE_OVERLAP
    if is_shares or is_off:
        ranges = f"run from {first:g} to {last:g}, and those of the workers from {low:g} to {high:g}"
        return Mismatch(int(counts.sum()), "", bool(is_shares or is_wider or overlap < 0), ranges)
    strays = strays[(strays < 2 * low - high) | (strays > 2 * high - low)]
    if len(strays) and is_expert:
        return Mismatch(
            len(strays),
            "",
            False,
            f"include {strays[0]:g}, and those of the workers run from {low:g} to {high:g}",
        )
    return None
