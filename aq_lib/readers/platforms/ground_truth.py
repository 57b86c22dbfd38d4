"""SageMaker Ground Truth's worker responses. Only a file's place says which task it is about."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from .crowd_form import answers_of
from .export import Export, Record, objects

NAME = "SageMaker Ground Truth"
RESPONSES = "worker-response"
JOB_FOLDERS = (
    "annotations",
    "manifests",
    "annotation-tool",
    "activelearning",
    "inference",
    "training",
    "temp",
)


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


def other_files(paths: Sequence[Path]) -> dict[Path, str]:
    """What a job writes beside the workers' responses, each with the name of its folder."""
    jobs = {folder.parent.parent for path in paths for folder in path.parents if folder.name == RESPONSES}
    return {
        path: folder.name if folder.name != "annotations" else path.relative_to(folder).parts[0]
        for path in paths
        if jobs and RESPONSES not in path.parts
        for folder in path.parents
        if folder.name in JOB_FOLDERS and folder.parent in jobs
    }
