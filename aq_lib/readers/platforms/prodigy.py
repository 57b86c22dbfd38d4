"""Prodigy's db-out.

Its task hash changes when the options are shuffled, so such tasks get the first one's.
"""

import json
from collections.abc import Iterator

from .export import Export, Record, objects

NAME = "Prodigy"


def recognises(record: Record) -> bool:
    return {"_task_hash", "_input_hash", "answer"} <= record.keys()


def rows(record: Record, export: Export) -> Iterator[Record]:
    task = record["_task_hash"]
    if options := objects(record.get("options")):
        asked = [
            record["_input_hash"],
            record.get("label"),
            sorted(json.dumps(each, sort_keys=True) for each in options),
        ]
        shown = None if record.get("_view_id") == "blocks" else record.get("spans")
        task = export.task_ids.setdefault(json.dumps([asked, shown], sort_keys=True), task)
    # An annotator's id is the data set's name, a dash and their own.
    name = str(record.get("_annotator_id") or record.get("_session_id") or "").rpartition("-")[2]
    yield record | {"_task_hash": task, "_annotator_name": name}
