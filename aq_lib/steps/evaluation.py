"""The part of the fit's step that sums up the judges and the systems, whatever the kind."""

import operator
from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from ..engines import Part
from ..figures import Label
from ..judging import cells, classes
from ..judging.design import Designs, designs_of, weighed
from ..judging.runs import runs_of
from ..kinds.kind import RESULTS, Kind, Work
from ..records import grouped, records
from ..stats.sums import named_totals
from ..systems.tables import DIFFERENCES, SEVERITIES, SYSTEMS, system_tables

OF_JUDGE = dict.fromkeys(["question_key", "worker_key"], "integer")
SCHEMAS: Mapping[str, Mapping[str, str]] = {
    "judge_cells": cells.CELLS,
    "judge_turnouts": OF_JUDGE
    | {"scope_key": "integer"}
    | dict.fromkeys(["n_asked", "n_answered", "n_repeated", "n_agreeing", "n_in_period"], "double"),
    "judge_classes": OF_JUDGE
    | {"reference": "string", "label_key": "integer", "label": "string", "is_given": "boolean"}
    | dict.fromkeys(["mass", "squares", "found", "paired", "human", "level"], "double"),
    "check_designs": {
        "question_key": "integer",
        "reference": "string",
        "drawn": "string",
        "is_marked": "boolean",
    },
    "systems": SYSTEMS,
    "system_differences": DIFFERENCES,
    "severities": SEVERITIES,
}


def evaluations(kind: Kind, work: Work, has_judges: bool, names: Mapping[int, str]) -> Iterator[Part]:
    """The workers' `names` are given where there are systems."""
    labels = grouped(records(work.labels, Label), lambda each: each.question_key)
    keys = {
        each.question_key: {
            text: own.label_key for own in labels[each.question_key] for text in (own.match_text, own.label)
        }
        for each in work.questions
    }
    designs: Designs = {}
    if has_judges:
        asked = {each.question_key: work.settings.asked(each.question) for each in work.questions}
        blocks = work.evaluated(partial(runs_of, kind=kind, asked=asked))
        few = [] if kind.is_set else [key for key, own in labels.items() if own]
        designs = designs_of(blocks, few, "unmarked_balanced_check" not in work.settings.accept_warnings)
        blocks = blocks.map(partial(weighed, designs=designs))
        sharing = blocks.total(cells.sharing_judges, frozenset[int](), operator.or_)
        ranges = blocks.total(classes.ranges_of, classes.Ranges(), classes.joint_ranges)
        sums = named_totals(
            blocks, partial(classes.class_sums, kind=kind, sharing=sharing, ranges=ranges, keys=keys)
        )
        drawn = [(*key, each.drawn, each.is_marked) for key, each in designs.items()]
        found = {
            "judge_cells": blocks.map(partial(cells.cells_of, kind=kind, sharing=sharing)),
            "judge_turnouts": named_totals(blocks, cells.turnout_sums)[0].reset_index(),
            "judge_classes": _classes(sums, work.labels),
            "check_designs": pd.DataFrame(drawn, columns=list(SCHEMAS["check_designs"])),
        }
        yield from (Part(name, rows, SCHEMAS[name]) for name, rows in found.items())  # type: ignore[arg-type]
    if names and kind.scores_systems:
        for name, rows in system_tables(kind, work, keys, designs, names):
            yield Part(name, rows, {**SCHEMAS, **RESULTS}[name])


def _classes(sums: Mapping[str, pd.DataFrame], labels: pd.DataFrame) -> pd.DataFrame:
    rows = sums["cases"].reset_index()
    given = list(sums.get("given", pd.DataFrame()).index)
    return rows.assign(
        label=rows["label_key"].map(labels.set_index("label_key")["label"]),
        is_given=pd.MultiIndex.from_frame(rows[["worker_key", "label_key"]]).isin(given)
        | (rows["label_key"] <= 0),
    )
