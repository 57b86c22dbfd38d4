"""The step that reads files, which only ever runs beside DuckDB."""

import re
from typing import Any

from ..engines import Engine, Table
from ..readers.inputs import read_inputs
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
    ]
    words += _listed(list(settings.columns.values()))
    for question in settings.questions.values():
        words += _listed(
            [question.get(key) for key in ("column", "control", "left", "right", "start", "end")]
        )
    paths = [word for word in dict.fromkeys(words) if re.search(r"\w[.\[]", word)]
    names_label = any(name in settings.columns for name in ("label", "raters", "items", "counts"))
    return read_inputs(engine.session, dict(settings.files), words, paths, names_label)


def _listed(names: Any) -> list[str]:
    if isinstance(names, list):
        return [name for each in names for name in _listed(each)]
    return [] if names is None else [str(names)]
