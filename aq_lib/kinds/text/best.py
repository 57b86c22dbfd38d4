"""The best text of one task. Each word is a vote among the texts, once all are lined up with the most
central.

A text is a string with one character for each word. A slot is a word of the central text, or a gap beside
one.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import exp, prod
from typing import Any, NamedTuple

from .words import pieces

# What each further worker with the same word adds, in log odds: a word has several usual mishearings.
ECHO = 2.0
# Workers mishear alike, as they mislabel alike.
TEMPERING = 0.4


class Best(NamedTuple):
    written: str
    # The chance that every slot's vote is right.
    probability: float


def best_text(
    written: Sequence[str],
    coded: Sequence[str],
    weights: Sequence[float],
    central: int,
    editops: Callable[..., Any],
) -> Best:
    """
    >>> from rapidfuzz.distance.Levenshtein import editops
    >>> best_text(["A b x", "a Cc d.", "a cc, d"], ["abx", "acd", "acd"], [1, 1.5, 1], 0, editops).written
    'A Cc d.'
    """
    base, total = coded[central], sum(weights)
    # By slot and rival reading: its weights, and the text and the places of its best witness.
    support: defaultdict[int, dict[str, list[float]]] = defaultdict(dict)
    witnesses: dict[tuple[int, str], tuple[int, list[int]]] = {}
    for row in sorted(range(len(coded)), key=lambda row: -weights[row]):
        changes: defaultdict[int, list[int]] = defaultdict(list)
        for tag, at, place in editops(base, coded[row]).as_list():
            changes[2 * at + (tag != "insert")] += [] if tag == "delete" else [place]
        for slot, places in changes.items():
            reading = "".join([coded[row][place] for place in places])
            support[slot].setdefault(reading, []).append(weights[row])
            witnesses.setdefault((slot, reading), (row, places))
    chances, wins = [], {}
    for slot, rivals in support.items():
        own = base[slot // 2] if slot % 2 else ""
        rest = total - sum(map(sum, rivals.values())), len(coded) - sum(map(len, rivals.values()))
        sums = {own: rest} | {reading: (sum(each), len(each)) for reading, each in rivals.items()}
        votes = {
            reading: round(weight + ECHO * max(n - 1, 0) * bool(reading), 9)
            for reading, (weight, n) in sums.items()
        }
        winner = max(votes, key=votes.__getitem__)
        chances.append(1 / sum([exp(TEMPERING * (weight - votes[winner])) for weight in votes.values()]))
        if winner != own:
            wins[slot] = witnesses[slot, winner]
    if not wins:
        return Best(written[central], prod(chances))
    slots = ["", *(each for piece in pieces(written[central]) for each in (piece, ""))]
    spelt = {row: pieces(written[row]) for row in {row for row, _ in wins.values()}}
    for slot, (row, places) in wins.items():
        slots[slot] = "".join(spelt[row][place] for place in places)
    return Best("".join(slots).strip(), prod(chances))
