"""SageMaker Ground Truth's worker responses. Only a file's place says which task it is about."""

from collections.abc import Iterator

from .crowd_form import answers_of
from .export import Export, Record, objects

NAME = "SageMaker Ground Truth"


def recognises(record: Record) -> bool:
    return any("answerContent" in answer for answer in objects(record.get("answers")))


def rows(record: Record, export: Export) -> Iterator[Record]:
    # <job>/annotations/worker-response/iteration-1/<task>/<time>.json
    *_, job, _, _, iteration, task, _ = [""] * 6 + list(export.file.resolve().parts)
    is_in_job = iteration.startswith("iteration-")
    task_id = f"{job}/{iteration}/{task}" if is_in_job else task if task.isdigit() else export.file.stem
    for answer in objects(record["answers"]):
        yield {
            "task_id": task_id,
            "project": job if is_in_job else None,
            "worker_id": answer.get("workerId"),
            "submitted_at": answer.get("submissionTime"),
            "duration_seconds": answer.get("timeSpentInSeconds"),
        } | export.answers(answers_of(answer.get("answerContent") or {}))
