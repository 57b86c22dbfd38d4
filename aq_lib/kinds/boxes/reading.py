"""The boxes that a written answer holds. An answer is shown as a JSON list, such as [[10,20,50,80,"car"]]."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import isnan, nan
from typing import Any

from ... import limits
from ...vocabulary.literals import literal
from ...vocabulary.marks import UNDECLARED, Mark, Match
from ...vocabulary.text import NOTHING, number

BAD_BOX, UNLABELLED, TOO_MANY = "bad_box", "box", "too many"
ROTATED, POLYGON, MASK = SHAPES = ("rotated boxes", "polygons", "masks")
CORNERS = [
    ("x_min", "y_min", "x_max", "y_max"),
    ("xmin", "ymin", "xmax", "ymax"),
    ("xtl", "ytl", "xbr", "ybr"),
    ("x1", "y1", "x2", "y2"),
]
SIZES = [("x", "y", "width", "height"), ("left", "top", "width", "height"), ("x", "y", "w", "h")]
LABEL_KEYS = ("label", "rectanglelabels", "labels", "name", "class", "category")
OTHER_SHAPES = {"points": POLYGON, "polygon": POLYGON, "rle": MASK, "mask": MASK}
MOST_COORDINATE = 1e9


def marks_in(text: str) -> list[Mark]:
    """Each box is a list of its corners or an object, and a lone one needs no list around it.

    >>> marks = marks_in('[{"left": -1, "top": 2, "width": 4, "height": 1}, [5, 0, 5, 1, "car"]]')
    >>> [mark[:2] for mark in marks]
    [('box', (-1.0, 2.0, 3.0, 3.0)), (None, ())]
    """
    if not text.startswith(("[", "{")):
        # It may be a mark for no answer.
        return [Mark(text, is_use=False)]
    found = literal(text)
    if found is None:
        return [Mark(None)]
    is_several = isinstance(found, list) and (not found or isinstance(found[0], list | dict))
    if is_several and len(found) > limits.MAX_BOXES:
        return [Mark(None, flaw=TOO_MANY)]
    return [
        _of_object(box) if isinstance(box, dict) else _of_list(box)
        for box in (found if is_several else [found])
    ]


def _of_list(box: Any) -> Mark:
    if not isinstance(box, list) or len(box) not in (4, 5):
        return Mark(None)
    try:
        place = x_min, y_min, x_max, y_max = tuple(map(float, box[:4]))
    except (TypeError, ValueError):
        return Mark(None)
    label = box[4] if len(box) > 4 else None
    label = next(iter(label), None) if isinstance(label, list) else label
    # A side of a millionth would be lost when the box is written.
    is_sound = (
        -MOST_COORDINATE < x_min < x_max - 1e-5 < MOST_COORDINATE
        and -MOST_COORDINATE < y_min < y_max - 1e-5 < MOST_COORDINATE
    )
    return Mark(str(label or UNLABELLED), place) if is_sound else Mark(None)


def _of_object(box: Mapping[str, Any]) -> Mark:
    # Label Studio's full JSON keeps the box one level below the picture's size.
    box = {**box, **box["value"]} if isinstance(box.get("value"), dict) else box

    def numbers(keys: Iterable[str]) -> list[float]:
        return [number(str(box[key])) for key in keys]

    if shape := next((shape for key, shape in OTHER_SHAPES.items() if key in box), None):
        return Mark(None, flaw=shape)
    if any(
        abs((number(str(box.get(key))) + 180) % 360 - 180) > limits.MAX_BOX_ROTATION
        for key in ("rotation", "angle")
    ):
        return Mark(None, flaw=ROTATED)
    corners = next((numbers(keys) for keys in CORNERS if box.keys() >= set(keys)), [nan] * 4)
    for x, y, width, height in [numbers(keys) for keys in SIZES if box.keys() >= set(keys)][:1]:
        corners = [x, y, x + width, y + height] if isnan(corners[0]) else corners
    if box.get("original_width") and box.get("original_height"):
        corners = [
            each * size / 100
            for each, size in zip(corners, numbers(["original_width", "original_height"]) * 2, strict=True)
        ]
    return _of_list([*corners, next((box[key] for key in LABEL_KEYS if box.get(key)), None)])


def answer_of(marks: Sequence[tuple[Mark, Match | None]]) -> Match:
    """A box that cannot be read is left out, and an answer of only those is set aside.

    Its position is its farthest corner, which shows its unit.
    """
    sound = [(mark.place, match) for mark, match in marks if mark.place and match]
    if not sound and marks:
        match = marks[0][1]
        is_blank = match and (match.set_aside_as not in (None, UNDECLARED) or match.match_text == NOTHING)
        return Match(NOTHING, NOTHING, set_aside_as=match.set_aside_as if match and is_blank else BAD_BOX)
    boxes = sorted({(*place, match.label) for place, match in sound if match.label_key})
    text, is_refused = written(boxes), any(match.set_aside_as == UNDECLARED for _, match in sound)
    extent = max((max(place[2:]) for place, _ in sound), default=nan)
    return Match(text, text, set_aside_as=UNDECLARED if is_refused else None, position=extent)


def written(boxes: Iterable[tuple[Any, ...]]) -> str:
    """
    >>> written([(0.0, 2.5, 3.0, 0.1 + 4.2, "car")]), written([])
    ('[[0,2.5,3,4.3,"car"]]', '(none)')
    """
    texts = [f"[{a:.13g},{b:.13g},{c:.13g},{d:.13g},{_quoted(label)}]" for a, b, c, d, label in boxes]
    return f"[{','.join(texts)}]" if texts else NOTHING


@lru_cache(maxsize=10_000)
def _quoted(label: str) -> str:
    return json.dumps(label, ensure_ascii=False)
