"""What a build made of an input, with agreement by a peer.

Only staging runs, which takes a third of the time.
"""

from dataclasses import dataclass

import pandas as pd
from statsmodels.stats.inter_rater import fleiss_kappa

from harness import Build, build

ANSWERS = """
    select questions.question, questions.kind, task_id, worker_id, given.label, control.label as
    control_label, outcome, answered_at from stg_aq__outcomes as answers inner join stg_aq__questions as
    questions using (question_key) left join stg_aq__tasks using (task_key) left join stg_aq__workers using
    (worker_key) left join int_aq__labels as given using (label_key) left join int_aq__labels as control on
    control_key = control.label_key
"""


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
            "kappa": lambda: fleiss_kappa(pd.crosstab(votes["task_id"], votes["label"])),
        }
        return figures[name]() if name in figures else (answers["outcome"] == name).sum()


def read(directory, annotations, **variables) -> Reading:
    command = ["run", "--select", "+stg_aq__problems", "+int_aq__labels"]
    return Reading(build(directory, command, aq_annotations=annotations, **variables))
