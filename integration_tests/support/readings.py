"""What a build made of an input, with agreement by a peer.

Only staging runs, which takes a third of the time.
"""

from dataclasses import dataclass
from types import SimpleNamespace

import duckdb
import pandas as pd
from statsmodels.stats.inter_rater import fleiss_kappa

import aq_lib  # noqa: F401  With it loaded, a compiled model does not unpack its own copy.
from form_oracles import set_alpha, span_f1
from harness import Build, build

ANSWERS = """
    select questions.question, questions.kind, task_id, worker_id, given.label,
        control.label as control_label, outcome, answered_at
    from stg_aq__outcomes as answers
    inner join (select distinct question_key, question, kind from stg_aq__calendar) as questions
        using (question_key)
    left join stg_aq__tasks using (task_key)
    left join stg_aq__workers using (worker_key)
    left join int_aq__labels as given using (label_key)
    left join int_aq__labels as control on control_key = control.label_key
"""

# What each answer stands for, in the schema whose name fills the braces.
WRITTEN_LABELS = """
    select written.project, written.label as written, labels.match_text, labels.label
    from {0}stg_aq__spellings as written
    inner join {0}stg_aq__vocabulary as meant on written.spelling_key = meant.spelling_key
    inner join {0}stg_aq__vocabulary as labels on meant.label_key = labels.label_key
    where written.source = 'answer' and meant.part = 'meanings' and labels.part = 'labels'
"""


def run_model(built: Build, name: str) -> pd.DataFrame:
    """Runs a Python model again in this process, as the build compiled it."""
    (path,) = (built.directory / "target" / "compiled").rglob(f"{name}.py")
    compiled = {}
    exec(path.read_text(), compiled)
    with duckdb.connect(built.database, read_only=True) as session:
        return compiled["model"](SimpleNamespace(ref=session.table), session).df()


@dataclass
class Reading:
    built: Build

    @property
    def answers(self) -> pd.DataFrame:
        return self.built.succeeded().query(ANSWERS)

    def listed(self, outcome: str = "vote") -> set[tuple[str, ...]]:
        rows = self.answers.query("outcome == @outcome")
        return set(rows[["question", "task_id", "worker_id", "label"]].itertuples(index=False, name=None))

    @property
    def doubts(self) -> str:
        """All that keeps the input from passing."""
        if self.built.returncode:
            return " ".join(self.built.output.split())
        return " ".join(self.built.query("select message from stg_aq__problems where blocks_pass")["message"])

    def figure(self, name: str) -> float:
        answers = self.answers
        votes, controls = (answers[answers["outcome"] == outcome] for outcome in ("vote", "control"))
        figures = {
            "tasks": votes["task_id"].nunique,
            "workers": votes["worker_id"].nunique,
            "questions": votes["question"].nunique,
            "year": lambda: votes["answered_at"].min().year,
            "control_accuracy": lambda: (controls["label"] == controls["control_label"]).mean(),
            "span_f1": lambda: span_f1(votes),
            "jaccard_alpha": lambda: set_alpha(votes, "jaccard"),
            "kappa": lambda: fleiss_kappa(pd.crosstab(votes["task_id"], votes["label"])),
        }
        return figures[name]() if name in figures else (answers["outcome"] == name).sum()


def read(directory, annotations, **variables) -> Reading:
    command = ["run", "--select", "+stg_aq__problems", "+int_aq__labels"]
    return Reading(build(directory, command, aq_annotations=annotations, **variables))
