"""The spans that a written answer holds. An answer is shown as a JSON list, such as [[0,2,"PER"]]."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isnan, nan
from typing import Any

from ... import limits
from ...vocabulary.literals import literal
from ...vocabulary.marks import UNDECLARED, Mark, Match
from ...vocabulary.text import NOTHING, number, trimmed_span

BAD_SPAN = "bad_span"
UNREADABLE = Mark(None)
UNLABELLED = "span"
KEYS = [[end + tail for tail in ("", "_offset", "Offset", "offset", "_Offset")] for end in ("start", "end")]

LABEL_KEYS = ("label", "labels", "type", "entity", "entity_type", "entity_group", "tag", "category", "class")
# Keys of a span that are not its label.
OTHER_KEY = re.compile(
    r"(?i)text|quote|word|token|value|content|comment|note|reason|source|origin|score|conf|start|end|(^|_)id$"
)


def marks_in(text: str, is_inclusive: bool = False) -> list[Mark]:
    """Each span is a list or an object, and a lone one needs no list around it.

    >>> [mark[:2] for mark in marks_in('[{"start": 0, "end": 2, "type": "Stra\\\\u00dfe"}, [9, 8, "ORG"]]')]
    [('Straße', (0, 2)), (None, ())]
    """
    if not text.startswith(("[", "{")):
        marks = _marks(literal(f"[{text}]"), is_inclusive)
        # It may be a mark for no answer.
        return marks if marks[0].place else [Mark(text, is_use=False)]
    found = literal(text)
    if found is None:
        return [UNREADABLE]
    is_several = isinstance(found, list) and any(isinstance(item, list | dict) for item in found[:2])
    return [
        mark
        for span in (found if is_several or not found else [found])
        for mark in _marks(span, is_inclusive)
    ]


def _marks(span: Any, is_inclusive: bool) -> list[Mark]:
    """One for each of its labels."""
    if isinstance(span, dict):
        # Label Studio keeps them one level down.
        span = span["value"] if isinstance(span.get("value"), dict) else span
        place = span["globalOffsets"] if isinstance(span.get("globalOffsets"), dict) else span
        offsets = [next((place[key] for key in keys if key in place), None) for keys in KEYS]
        span = [*offsets, _label(span), span.get("text") if place is span else None]
    if not isinstance(span, list) or len(span) < 2:
        return [UNREADABLE]
    start, end, label = _offset(span[0]), _offset(span[1]), span[2] if len(span) > 2 else None
    end += is_inclusive and end >= 0
    if not 0 <= start < end <= limits.MAX_OFFSET:
        return [Mark(None, flaw=_flaw(*span[:2]))]
    if len(span) > 3 and isinstance(span[3], str):
        start, end = trimmed_span(start, end, span[3])
    return [
        Mark(str(each or UNLABELLED), (start, end))
        for each in ((label or [None]) if isinstance(label, list) else [label])
    ]


def _label(span: dict[str, Any]) -> Any:
    """Under a usual key, or else under the only one that can hold it."""
    keys = [key for key in LABEL_KEYS if key in span][:1] or [
        key
        for key, value in span.items()
        if value and not OTHER_KEY.search(key) and isnan(number(str(value)))
    ]
    return span[keys[0]] if len(keys) == 1 else None


def _flaw(*offsets: Any) -> str:
    start, end = (number(each) if isinstance(each, str) else nan for each in offsets)
    if not any(offsets):
        return "no offsets"
    return "decimal" if start % 1 > 0 or end % 1 > 0 else "empty" if start == end else ""


def _offset(text: Any) -> int:
    """-1 for anything but a whole number."""
    return _whole_number(text) if isinstance(text, str) else -1


@lru_cache(maxsize=100_000)
def _whole_number(text: str) -> int:
    return int(value) if (value := number(text)).is_integer() else -1


def answer_of(marks: Sequence[tuple[Mark, Match | None]]) -> Match:
    """A span that cannot be read is left out. An answer of only those is set aside."""
    sound = [(mark.place, match) for mark, match in marks if mark.place and match]
    if not sound and marks:
        fates = (
            match.set_aside_as if match and (match.set_aside_as or match.match_text == NOTHING) else BAD_SPAN
            for _, match in marks
        )
        return Match(NOTHING, NOTHING, set_aside_as=next(fates))
    spans = sorted({(*place, match.label_key, match.label) for place, match in sound if match.label_key})
    text = written((start, end, label) for start, end, _, label in spans)
    is_refused = any(match.set_aside_as == UNDECLARED for _, match in sound)
    return Match(text, text, set_aside_as=UNDECLARED if is_refused else None)


def written(spans: Iterable[tuple[Any, Any, Any]]) -> str:
    """
    >>> written([(0, 2, 'P"É'), (5, 6, "LOC")]), written([])
    ('[[0,2,"P\\\\"É"],[5,6,"LOC"]]', '(none)')
    """
    texts = [f"[{start},{end},{_quoted(label)}]" for start, end, label in spans]
    return f"[{','.join(texts)}]" if texts else NOTHING


@lru_cache(maxsize=10_000)
def _quoted(label: str) -> str:
    return json.dumps(label, ensure_ascii=False)
