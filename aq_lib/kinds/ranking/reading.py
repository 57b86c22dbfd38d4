"""The items that a written ranking holds, each with its level. One is shown as `b > a = c`."""

import json
import re
from collections.abc import Sequence
from math import isnan
from typing import Any

from ... import limits
from ...vocabulary.literals import literal
from ...vocabulary.marks import UNDECLARED, Mark, Match
from ...vocabulary.text import NOTHING, number

BAD_RANKING, TOO_LONG = "bad_ranking", "too long"
SIGNS = re.compile(r"[>=,\n]|^[\[{]")


def marks_in(text: str) -> list[Mark]:
    """
    >>> [mark[:2] for mark in marks_in("b > a=c")] == [mark[:2] for mark in marks_in('["b", ["a", "c"]]')]
    True
    """
    if text.startswith(("[", "{")):
        levels = _levels(literal(text))
    else:
        levels = [each.split("=") for each in re.split(">+" if re.search("[>=]", text) else "[,\n]", text)]
    marks = [Mark(item.strip(), (level,)) for level, items in enumerate(levels) for item in items]
    if len(marks) == 1:
        # It may be a mark for no answer.
        return [Mark(marks[0].label, is_use=False)]
    if len(marks) > limits.MAX_ITEMS_OF_A_RANKING:
        return [Mark(None, flaw=TOO_LONG)]
    return marks if marks and all(mark.label for mark in marks) else [Mark("" if text == "[]" else None)]


def _levels(found: Any) -> list[list[str]]:
    """A list of items or of level ones, which Label Studio wraps, or Argilla's objects with a rank."""
    if isinstance(found, dict) and len(found) == 1:
        return _levels(*found.values())
    if isinstance(found, list) and len(found) == 1 and isinstance(found[0], dict) and "rank" not in found[0]:
        return _levels(found[0])
    if not isinstance(found, list):
        return []
    if found and all(isinstance(each, dict) for each in found):
        ranked = [(number(str(each.get("rank"))), str(each.get("value", ""))) for each in found]
        ranks = sorted({rank for rank, _ in ranked if not isnan(rank)})
        return [[item for rank, item in ranked if rank == own] for own in ranks]
    levels = [each if isinstance(each, list) else [each] for each in found]
    return levels if all(isinstance(item, str) for items in levels for item in items) else []


def answer_of(marks: Sequence[tuple[Mark, Match | None]]) -> Match:
    """Its `match_text` is a JSON list of levels."""
    items = [(mark.place, match) for mark, match in marks if match and match.label_key]
    if len(marks) < 2 or len({match.label_key for _, match in items}) < len(marks):
        fates = [match.set_aside_as for _, match in marks if match]
        fate = fates[0] if len(marks) == 1 and fates else UNDECLARED if UNDECLARED in fates else None
        return Match(NOTHING, NOTHING, set_aside_as=fate or BAD_RANKING)
    places = sorted({place for place, _ in items})
    levels = [
        sorted((match.match_text, match.label) for own, match in items if own == place) for place in places
    ]
    texts, labels = ([[each[side] for each in level] for level in levels] for side in (0, 1))
    return Match(written(labels), json.dumps(texts, ensure_ascii=False))


def written(levels: Sequence[Sequence[str]]) -> str:
    """
    >>> written([["b"], ["a", "c"]]), written([["x>y"], ["a"]])
    ('b > a = c', '[["x>y"], ["a"]]')
    """
    if any(SIGNS.search(item) for level in levels for item in level):
        return json.dumps(levels, ensure_ascii=False)
    return " > ".join(map(" = ".join, levels))
