"""The answers of Amazon's Crowd HTML Elements, which MTurk and Ground Truth both use."""

import re
from collections import Counter
from typing import Any

from .export import Found, Record, objects


def answers_of(form: Record) -> Found:
    found: Found = {}
    groups = _groups(form)
    for name, value in form.items():
        if not isinstance(value, dict):
            found[name] = value, None
        elif "label" in value:
            found[name] = value["label"], None
        elif "labels" in value:
            found[name] = value["labels"], "multi_select"
        elif "entities" in value:
            spans = [
                [span.get(key) for key in ("startOffset", "endOffset", "label")]
                for span in objects(value["entities"])
            ]
            found[name] = spans, "spans"
        elif "boundingBoxes" in value:
            found[name] = value["boundingBoxes"] or "(none)", "boxes"
        elif _is_ticks(value):
            group, own = groups.get(name, (name if len(value) > 1 else "choice", None))
            ticked = [own or (name if option == "on" else option) for option, tick in value.items() if tick]
            found[group] = [*found.get(group, ([], None))[0], *ticked], None
        else:
            found[name] = None, "other"
    return found


def _is_ticks(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(isinstance(tick, bool) for tick in value.values())


def _groups(form: Record) -> dict[str, tuple[str, str]]:
    """Each radio button has a name of its own, so only the names can tell several groups apart.

    >>> _groups({"a_yes": {"yes": True}, "a_no": {"no": False}, "b_yes": {"on": False}, "b_no": {"on": True}})
    {'a_yes': ('a', 'yes'), 'a_no': ('a', 'no'), 'b_yes': ('b', 'yes'), 'b_no': ('b', 'no')}
    """
    buttons = {
        name: next(iter(value)) for name, value in form.items() if _is_ticks(value) and len(value) == 1
    }
    parts = {}
    for name, option in buttons.items():
        tail = "[^-_. ]+" if option == "on" else f"{re.escape(option)}|[^-_. ]+"
        if found := re.fullmatch(f"(.+?)[-_. ]({tail})", name, re.IGNORECASE):
            parts[name] = found[1], found[2] if option == "on" else option
    sizes = Counter(group for group, _ in parts.values())
    if len(parts) == len(buttons) and len(sizes) > 1 and min(sizes.values()) > 1:
        return parts
    # Buttons with one value would merge.
    values = Counter(buttons.values())
    return {name: ("choice", name) for name, option in buttons.items() if values[option] > 1}
