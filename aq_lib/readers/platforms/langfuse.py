"""Langfuse's scores, from its API or its export. Those that no annotator gave are model votes."""

from collections.abc import Iterator

from ..sheet import folded
from .export import Export, Record, at, objects

NAME = "Langfuse"
KINDS = {"NUMERIC": "score", "TEXT": "text", "CORRECTION": "text"}


def recognises(record: Record) -> bool:
    if record.get("data") == [] and "meta" in record:
        return True  # A page without scores.
    keys = set(map(folded, (objects(record.get("data")) or [record])[0]))
    return {"name", "source", "datatype"} <= keys and bool(keys & {"traceid", "sessionid", "subject"})


def rows(record: Record, export: Export) -> Iterator[Record]:
    for written in objects(record["data"]) if "data" in record else [record]:
        score = {folded(key): value for key, value in written.items()}
        is_human, kind = str(score["source"]).upper() == "ANNOTATION", str(score["datatype"]).upper()
        if is_human:
            export.declare(score["name"], None, KINDS.get(kind))
        targets = (score.get(key) for key in ("observationid", "traceid", "sessionid", "datasetrunid"))
        name = None if kind == "NUMERIC" else score.get("stringvalue") or None
        yield (
            written
            | export.scored(score["name"], name, score.get("value"))
            | {
                "task_id": at(score, "subject", "id") or next(filter(None, targets), None),
                # `userId` is the traced application's user, and not the annotator.
                "worker_id": (score.get("authoruserid") or score.get("authorusername"))
                if is_human
                else score["source"],
                "worker_kind": "human" if is_human else "model",
                "question": score["name"],
                "submitted_at": score.get("timestamp"),
                "project": score.get("projectid"),
            }
        )
