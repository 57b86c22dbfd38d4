"""What the library makes of an export or of written answers, without dbt."""

import json
from collections import Counter
from typing import NamedTuple

import duckdb
import pandas as pd

from aq_lib.checks import exports
from aq_lib.checks.problem import DOUBT
from aq_lib.figures import Question
from aq_lib.readers.inputs import read_inputs
from aq_lib.readers.records import Wanted
from aq_lib.settings import Settings
from aq_lib.steps.vocabulary import Spelling, count_uses, read_question
from aq_lib.vocabulary.sources import PEOPLE

# Where the readers of Label Studio and Prodigy keep what the others give under our names.
OUR_NAMES = {
    "id": "task_id",
    "_task_hash": "task_id",
    "annotator": "worker_id",
    "_annotator_id": "worker_id",
    "aq.status": "status",
    "aq.worker_kind": "worker_kind",
}


class Exported(NamedTuple):
    rows: pd.DataFrame
    columns: dict
    left_out: set
    counts: Counter

    @property
    def codes(self):
        return {each.code for each in (*exports.incomplete(self.counts), *exports.history(self.counts))}

    def answers(self, question, statuses=("", "approved"), is_model=False):
        column = self.columns.get(question, question)
        rows = self.rows if column else self.rows[self.rows["question"] == question]
        rows = rows[rows["status"].isin(statuses) & ((rows["worker_kind"] == "model") == is_model)]
        return rows.assign(label=rows[column or "label"])[["task_id", "worker_id", "label"]]


def exported(path, **wanted):
    with duckdb.connect() as session:
        stored = read_inputs(session, {"aq_annotations": str(path)}, [], Wanted(**wanted)).df()
    described = [json.loads(text) for text in stored["description"].dropna()]
    assert not [each["error"] for each in described if "error" in each]
    tables, frames = [each for each in described if "columns" in each], []
    for table in tables:
        rows = stored[stored["description"].isna() & (stored["table_key"] == table["table_key"])]
        names = [name for name, _ in table["columns"]]
        rows = rows.iloc[:, 4 : 4 + len(names)].set_axis(names, axis=1)
        frames.append(rows.rename(columns={old: new for old, new in OUR_NAMES.items() if new not in names}))
    rows = pd.concat(frames)
    return Exported(
        rows.reindex(columns=rows.columns.union(["status", "worker_kind"]), fill_value="").fillna(""),
        {name: each["column"] for table in tables for name, each in (table["questions"] or {}).items()},
        {name for table in tables for name in table.get("left_out", ())},
        Counter(next((each["counts"] for each in described if "counts" in each), {})),
    )


class Understood(NamedTuple):
    vocabulary: object
    foreign: frozenset
    problems: list

    @property
    def doubts(self):
        return {each.code: each.message for each in self.problems if each.severity == DOUBT}

    def meant(self, text):
        """None for an answer that is set aside."""
        answer, _, set_aside_as = self.vocabulary.meaning(text, "")
        return None if set_aside_as else answer.label


def understood(texts, asked=None, others=None, **settings):
    """`others` has the answers of experts and judges, by their names in vocabulary/sources.py."""
    settings = Settings(questions={"label": asked} if asked else {}, **settings)
    question = Question(project="p", question="label", kind=settings.asked("label").kind)
    spellings = [
        Spelling(0, "p", "label", *(("", text) if giver == "control" else (text, "")), n, giver)
        for giver, given in {PEOPLE: texts, **(others or {})}.items()
        for text, n in Counter(given).items()
    ]
    uses = count_uses(spellings, {("p", "label"): question}, settings)
    reading, problems, _ = read_question(question, settings, {name: own for (_, name), own in uses.items()})
    return Understood(reading.vocabulary, reading.foreign, problems)
