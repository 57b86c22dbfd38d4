"""The spans that a written answer holds. An answer is shown as a JSON list, such as [[0,2,"PER"]]."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ... import limits
from ...vocabulary.literals import literal
from ...vocabulary.marks import UNDECLARED, Mark, Match
from ...vocabulary.text import NOTHING, number

BAD_SPAN = "bad_span"
UNREADABLE = Mark(None)
UNLABELLED = "span"
KEYS = [[end + tail for tail in ("", "_offset", "Offset", "offset", "_Offset")] for end in ("start", "end")]


def marks_in(text: str) -> list[Mark]:
    """Each span is a list or an object, and a lone one needs no list around it.

    >>> marks_in('[{"start": 0, "end": 2, "labels": ["Stra\\\\u00dfe"]}, [9, 8, "ORG"]]')
    [Mark(label='Straße', place=(0, 2), is_use=True), Mark(label=None, place=(), is_use=True)]
    """
    if not text.startswith(("[", "{")):
        mark = _mark(literal(f"[{text}]"))
        # It may be a mark for no answer.
        return [mark if mark.place else Mark(text, is_use=False)]
    found = literal(text)
    if found is None:
        return [UNREADABLE]
    is_several = isinstance(found, list) and any(isinstance(item, list | dict) for item in found[:2])
    return list(map(_mark, found)) if is_several or not found else [_mark(found)]


def _mark(span: Any) -> Mark:
    if isinstance(span, dict):
        # Label Studio keeps them one level down.
        span = span["value"] if isinstance(span.get("value"), dict) else span
        span = [
            next((span[key] for key in keys if key in span), None) for keys in (*KEYS, ("label", "labels"))
        ]
    if not isinstance(span, list) or len(span) < 2:
        return UNREADABLE
    start, end, label = _offset(span[0]), _offset(span[1]), span[2] if len(span) > 2 else None
    if isinstance(label, list):
        label = label[0] if label else None
    if not 0 <= start < end <= limits.MAX_OFFSET:
        return UNREADABLE
    return Mark(str(label or UNLABELLED), (start, end))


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
