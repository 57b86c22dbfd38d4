"""The answers of Amazon's Crowd HTML Elements, which MTurk and Ground Truth both use."""

from typing import Any

from .export import Record, objects


def answers_of(form: Record) -> dict[str, tuple[Any, str | None]]:
    found: dict[str, tuple[Any, str | None]] = {}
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
        elif value and all(isinstance(tick, bool) for tick in value.values()):
            # The buttons of a radio group each have a name of their own.
            group = name if len(value) > 1 else "choice"
            ticked = [name if option == "on" else option for option, tick in value.items() if tick]
            found[group] = [*found.get(group, ([], None))[0], *ticked], None
        else:
            found[name] = None, "other"
    return found
