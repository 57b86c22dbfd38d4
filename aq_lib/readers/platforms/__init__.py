"""Exports that nest their answers, unpacked to a row per answer.

Each module has a NAME, `recognises` and `rows`. One that notes its tasks' content names their column in
TASK_ID, and one with something to say after the last row has `rewrites`.
"""

from types import ModuleType

from . import (
    argilla,
    coco,
    cvat,
    doccano,
    ground_truth,
    label_studio,
    labelbox,
    langfuse,
    langsmith,
    mturk,
    prodigy,
)
from .export import Record

# These keep the platform's own column names, and have a layout in macros/inputs/layouts.
WITH_LAYOUTS = (label_studio, prodigy, mturk)
# These write our column names. A user who names the label's column gets the file as it is.
WITH_OUR_NAMES = (argilla, langfuse, langsmith, labelbox, ground_truth, doccano, coco, cvat)


def platform_of(record: Record, names_label: bool) -> ModuleType | None:
    is_own = {"task_id", "worker_id"} <= record.keys()
    known = WITH_LAYOUTS if names_label or is_own else WITH_LAYOUTS + WITH_OUR_NAMES
    return next((platform for platform in known if platform.recognises(record)), None)
