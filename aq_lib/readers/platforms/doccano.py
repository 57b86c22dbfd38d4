"""doccano's export, which has a file for each annotator and names them nowhere else."""

from collections.abc import Iterator

from .export import Export, Record

NAME = "doccano"
ANSWERS = ("label", "cats", "entities")


def recognises(record: Record) -> bool:
    return {"id", "text", "Comments"} <= record.keys() and any(name in record for name in ANSWERS)


def rows(record: Record, export: Export) -> Iterator[Record]:
    found = {}
    for name in (name for name in ANSWERS if name in record):
        value = record[name].split("#") if isinstance(record[name], str) else record[name] or []
        found[name] = value, "spans" if any(isinstance(item, list | dict) for item in value) else None
    answers = export.answers(found)
    for name in found:
        # Each file lists every example, so an empty answer may be one that the annotator never saw.
        export.questions[name]["blank"] = "missing"
    yield record | answers | {"task_id": record["id"], "worker_id": export.file.stem}
