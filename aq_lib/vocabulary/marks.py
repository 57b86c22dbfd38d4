"""The pieces of an answer, and what they stand for."""

from math import nan
from typing import NamedTuple

# Why an answer is set aside.
UNDECLARED, NO_LABEL, UNASKED, FOREIGN = "undeclared_label", "no_label", "not_asked", "foreign_answer"


class Mark(NamedTuple):
    """A piece of an answer: its one label, one of its options, or one of its spans."""

    # As written. It is None for a piece that cannot be read.
    label: str | None
    place: tuple[float, ...] = ()
    is_use: bool = True
    # What is wrong with one that cannot be read, if that is a usual fault.
    flaw: str = ""


class Match(NamedTuple):
    """What a text stands for in one question. It has no key if it is set aside, or is an empty set."""

    label: str
    match_text: str
    label_key: int | None = None
    set_aside_as: str | None = None
    position: float = nan
    is_declared: bool = False


class Use(NamedTuple):
    """How often a label is written one way."""

    spelling: str
    match: Match
    n: int = 1
    is_control: bool = False
