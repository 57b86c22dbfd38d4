"""doccano's export, which has a file for each annotator and names them nowhere else.

Each file lists every example, so one without any answer may be one that the annotator never saw.
"""

from collections.abc import Iterator
from typing import Any

from ...vocabulary.text import NOTHING
from .export import CONTENT, FORM, Export, Found, Record, Rewrite, span

NAME = "doccano"
TASK_ID = "task_id"
ANSWERS = ("label", "cats", "entities")
SEEN, SILENT = "seen", "silent"


def recognises(record: Record) -> bool:
    return {"id", "text", "Comments"} <= record.keys() and any(name in record for name in ANSWERS)


def rows(record: Record, export: Export) -> Iterator[Record]:
    found: Found = {}
    for name in (name for name in ANSWERS if name in record):
        value = (
            record[name].split("#") if isinstance(record[name], str) and record[name] else record[name] or []
        )
        if any(isinstance(item, list | dict) for item in value):
            found[name] = [_span(item, record["text"]) for item in value], "spans"
        else:
            found[name] = value, None
            export.several.update([name] * (len(value) > 1))
    answers = export.answers(found)
    for name in found:
        export.questions[name]["blank"] = "missing"
    if record.get("relations"):
        export.parts.add("relations")
    is_seen = any(value for value, _ in found.values())
    form = export.form(tuple(found), SEEN if is_seen else SILENT)
    export.asked_in[tuple(found)].update(found)
    export.silent[form, export.file] += not is_seen
    export.shared.counts["answers"] += 1
    own = {"task_id": record["id"], "worker_id": export.file.stem, FORM: form}
    yield record | answers | own | {CONTENT: export.content(record["id"], {"text": record["text"]}, found)}


def _span(item: Any, text: Any) -> Any:
    if isinstance(item, dict) and "start_offset" in item:
        item = [item["start_offset"], item.get("end_offset"), item.get("label")]
    return span(*item, within=text) if isinstance(item, list) and len(item) == 3 else item


def rewrites(export: Export) -> Iterator[Rewrite]:
    """Beside another answer, no span or option means that nothing applies."""
    seen = {(form,): NOTHING for contexts, form in export.forms.items() if SEEN in contexts}
    for name, question in export.questions.items():
        if (question["kind"] == "spans" or name in export.several) and "missing" not in export.shared.blanks:
            yield Rewrite(question["column"], (FORM,), seen, is_for_blanks=True)
    # If most annotators give every example a label, then one always applies.
    has_spans = any(question["kind"] == "spans" for question in export.questions.values())
    if not has_spans and 2 * len({file for _, file in +export.silent}) < len(export.contents):
        export.silent.clear()
