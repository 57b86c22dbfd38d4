"""Prodigy's db-out.

Its task hash changes when the options are shuffled or other spans are suggested, so such tasks get the first
one's. A review holds the answers that it was about as its `versions`.
"""

import json
from collections.abc import Iterator

from .export import Export, Record, Rewrite, objects

NAME = "Prodigy"
IDS = ("_annotator_id", "_session_id")
# What differs between the versions of one task.
ANSWER = ("answer", "accept", "spans", "audio_spans", "relations", "user_input", "_timestamp")


def recognises(record: Record) -> bool:
    return {"_task_hash", "_input_hash", "answer"} <= record.keys()


def rows(record: Record, export: Export) -> Iterator[Record]:
    view = record.get("view_id") if record.get("_view_id") == "review" else record.get("_view_id")
    row = {key: value for key, value in record.items() if key != "versions"}
    row["_task_hash"] = _task(record, view, export)
    versions = objects(record.get("versions"))
    # Where all agreed, the review recipe can accept their answer without showing it to anyone.
    if record.get("_view_id") == "review":
        export.shared.reviews[str(row["_task_hash"])].add(str(record.get("_timestamp") or ""))
        yield _named(row | {"aq.older": "review"})
    elif not versions:
        yield _named(row)
    if not versions:
        export.shared.originals.update(
            (str(row["_task_hash"]), str(record[key])) for key in IDS if key in record
        )
    shown = {key: value for key, value in row.items() if key not in ANSWER}
    for version in versions:
        for session in version.get("sessions") or [version.get("_session_id")]:
            own = {"_task_hash": row["_task_hash"], "_view_id": view, "aq.version": "held"}
            own |= dict.fromkeys(IDS, session)
            yield _named(
                shown | {"answer": "accept"} | {key: version[key] for key in ANSWER if key in version} | own
            )


def _task(record: Record, view: str | None, export: Export) -> str:
    options = objects(record.get("options"))
    is_drawn = view == "blocks" or str(view).endswith("_manual")
    if not options and not (is_drawn and (view != "blocks" or "tokens" in record or "spans" in record)):
        return str(record["_task_hash"])
    asked = [
        record["_input_hash"],
        record.get("label"),
        sorted(json.dumps(each, sort_keys=True) for each in options),
        None if is_drawn else record.get("spans"),
    ]
    return str(export.shared.task_ids.setdefault(json.dumps(asked, sort_keys=True), record["_task_hash"]))


def _named(row: Record) -> Record:
    """An annotator's id is the data set's name, a dash and their own."""
    name = str(row.get("_annotator_id") or row.get("_session_id") or "").rpartition("-")[2]
    return row | {"_annotator_name": name}


def rewrites(export: Export) -> Iterator[Rewrite]:
    """A version whose original is in the input too would count twice, and only the newest review decides."""
    copies = {(*original, "held"): "copy" for original in export.shared.originals}
    yield Rewrite("aq.version", ("_task_hash", "_session_id", "aq.version"), copies)
    older = {
        (task, time, "review"): "yes"
        for task, times in export.shared.reviews.items()
        for time in sorted(times, key=lambda time: time.zfill(40))[:-1]
    }
    yield Rewrite("aq.older", ("_task_hash", "_timestamp", "aq.older"), older)
