"""The step that reads files, which only ever runs beside DuckDB."""

import re
from typing import Any

from ..engines import Engine, Table
from ..readers.inputs import read_inputs
from ..readers.records import Wanted
from ..settings import ANNOTATION_COLUMNS, Settings


def read_files(engine: Engine, settings: Settings) -> Table:
    words = [
        *ANNOTATION_COLUMNS,
        "task",
        "worker",
        "skill",
        "position",
        *settings.questions,
        *settings.slices,
        *settings.deliveries,
    ]
    words += _listed(list(settings.columns.values()))
    for question in settings.questions.values():
        words += _listed(
            [question.get(key) for key in ("column", "control", "left", "right", "start", "end")]
        )
    paths = [word for word in dict.fromkeys(words) if re.search(r"\w[.\[]", word)]
    wanted = Wanted(
        paths,
        names_label=any(name in settings.columns for name in ("label", "raters", "items", "counts")),
        names_tasks=any(settings.columns.get(name) for name in ("task_id", "project")),
        blanks={each["blank"] for each in settings.questions.values() if each.get("says_blank")},
    )
    return read_inputs(engine.session, dict(settings.files), words, wanted)


def _listed(names: Any) -> list[str]:
    if isinstance(names, list):
        return [name for each in names for name in _listed(each)]
    return [] if names is None else [str(names)]
