"""Whether statuses and intervals hold under the sampling that real teams do. All labels are simulated.

Each design is many projects of one build. The truth of an audit's figure is that score over all tasks.
"""

import argparse
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import designs
from aq_lib import catalogue
from aq_lib.kinds import KINDS
from media import edits
from runner import built_tables

MARTS = [
    "aq_scorecard where period = 'all'",
    "aq_gates where period = 'all'",
    "(select project, task_id, expert_label, verdict, best_label, mean_value, best_value from aq_tasks)",
    "aq_todos where code = 'weak_slice'",
]
CLUSTERED = {"aq_columns": {"cluster": "document"}}
SLICED = {"aq_slices": ["vendor", "language"]}
WORK: Any = designs.Work
ESCALATE: Any = designs.escalated
REFERENCE = "reference"


class Design(NamedTuple):
    make: Callable[[Any], Any]
    # The finding whose rate is reported, with words that a to-do about a slice must hold.
    finding: str = ""
    words: str = ""
    settings: Mapping[str, Any] = {}
    classes: int | None = None
    # For a design without an audit: the true kappa of single labels.
    kappa: float | None = None
    is_of_any_kind: bool = True


def of_choice(*fields: Any, **named: Any) -> Design:
    return Design(*fields, **named)._replace(is_of_any_kind=False)


ESCALATED = "votes_follow_disagreement"
A_IS_WEAK = "weak_slice", 'vendor "a"'
DESIGNS = {
    "quota of reviews": Design(designs.quota, "weighed_audit"),
    "audit of the first batch": Design(designs.first_batch, "unaudited_work"),
    "third vote": Design(designs.escalated, ESCALATED, kappa=0.25),
    "third vote, with times": Design(partial(designs.escalated, is_timed=True), ESCALATED, kappa=0.25),
    "2% class, 70% missed": of_choice(designs.rare_class, "missed_class", classes=3),
    "2% class, never found": of_choice(partial(designs.rare_class, recall=0), "missed_class", classes=2),
    "2% class of three, never found": of_choice(
        partial(designs.rare_class, recall=0), "missed_class", classes=3
    ),
    "documents": Design(designs.documents, settings=CLUSTERED),
    "documents, not named": Design(designs.documents, "possible_clusters"),
    "erring experts, labels 95%": Design(designs.erring_experts, "experts_disagree"),
    "erring experts, labels 77%": Design(partial(designs.erring_experts, accuracy=0.77), "experts_disagree"),
    **{
        f"63% crowd, {n} audited": of_choice(partial(designs.sound, accuracy=0.63, n_audited=n))
        for n in (49, 50, 55)
    },
    "better vendor has a rare class": Design(
        partial(designs.vendors, positives=(0.04, 0.4)), *A_IS_WEAK, SLICED
    ),
    "better vendor has the hard language": Design(
        partial(designs.vendors, hard_shares=(0.8, 0.2)), *A_IS_WEAK, SLICED
    ),
    "worse vendor has the easy language": Design(
        partial(designs.vendors, accuracies=(0.87, 0.95), hard_shares=(0.2, 0.8)), *A_IS_WEAK, SLICED
    ),
    "sound, 150 audited": Design(designs.sound, "weighed_audit"),
    "sound, with a class of 8%": of_choice(
        partial(designs.rare_class, share=0.08, recall=0.9, n_audited=150), classes=2
    ),
    "sound, with 100 classes": of_choice(partial(designs.sound, accuracy=0.85), classes=100),
    "sound, with 10 classes": of_choice(partial(designs.sound, accuracy=0.85), classes=10),
    "sound, with a quota": Design(partial(designs.quota, accuracies=(0.95, 0.95)), "weighed_audit"),
    "mild quota": of_choice(
        partial(designs.quota, busy_volume=1.5, n_busy=6, accuracies=(0.66, 0.93)), "weighed_audit"
    ),
    "quota with three votes": of_choice(
        partial(designs.quota, n_votes=3, accuracies=(0.55, 0.8)), "weighed_audit"
    ),
    "audit that thins out": of_choice(partial(designs.first_batch, checks=(150, 10, 5, 5)), "weighed_audit"),
    "vendor without an audit": of_choice(
        designs.unaudited_vendor, "unaudited_work", settings={"aq_slices": ["vendor"]}
    ),
    "three votes, then five": of_choice(
        partial(designs.escalated, n_first=3, n_most=5), ESCALATED, kappa=0.25
    ),
    "third vote for half of the splits": of_choice(
        partial(designs.escalated, budget=0.5), ESCALATED, kappa=0.25
    ),
    "hard tasks get more votes beforehand": of_choice(
        designs.hard_tasks_first, ESCALATED, kappa=(0.2**2 + 2 * 0.7**2) / 3
    ),
    "documents of very unequal length": of_choice(
        partial(designs.documents, sizes=(3, 5, 10, 20, 80)), settings=CLUSTERED
    ),
    "experts err on the hard tasks": of_choice(
        partial(designs.erring_experts, accuracy=0.77, hard_share=0.3), "experts_disagree"
    ),
    "second expert only on disputes": of_choice(
        partial(designs.erring_experts, accuracy=0.77, second="disputes"), "experts_disagree"
    ),
    "casual workers without an audit": of_choice(designs.casual_workers, "unaudited_work"),
    "a perfect expert and a junior": of_choice(
        partial(designs.erring_experts, accuracy=0.77, leads=(0.1, -0.1)), "experts_disagree"
    ),
    "2% class of six, 70% missed": of_choice(designs.rare_class, "missed_class", classes=6),
}


def first_gate(kind: str, role: str) -> str:
    return next(
        name
        for name, each in catalogue.HEADLINES.items()
        if each.role == role and kind in catalogue.kinds_of(each.comparison, each.metric)
    )


def marks_of(kind: str, label: str) -> set[object]:
    """The designs' boxes are the same or far apart, and their rankings have no ties."""
    if label == "(none)":
        return set()
    if kind == "ranking":
        return set(combinations(label.split(" > "), 2))
    return set(map(tuple, json.loads(label))) if kind in ("spans", "boxes") else set(label.split("|"))


def share_right(kind: str, given: Iterable[str], truth: Iterable[str], weight: Any) -> float:
    """The F1 of the marks, or 1 less the word error rate."""

    def counts(one: str, other: str) -> tuple[int, int]:
        if kind == "text":
            return len(other.split()) - edits(one.split(), other.split()), len(other.split())
        mine, due = marks_of(kind, one), marks_of(kind, other)
        return 2 * len(mine & due), len(mine) + len(due)

    right, n = weight @ np.array([counts(*pair) for pair in zip(given, truth, strict=True)])
    return float(right / n)


def as_merits(gates: pd.DataFrame) -> pd.DataFrame:
    """Rates of errors are turned into 1 less the rate, so that more is better for every kind."""
    is_error = gates["gate"].str.endswith("error_rate")
    sources = {"value": "value", "threshold": "threshold", "ci_low": "ci_high", "ci_high": "ci_low"}
    return gates.assign(**{name: gates[name].mask(is_error, 1 - gates[of]) for name, of in sources.items()})


def true_score(kind: str, tasks: pd.DataFrame) -> float:
    """An audited task ships its expert's label, so its verdict stands in."""
    is_audited = tasks["expert_label"].notna()
    if kind == "rating":
        truth = tasks["label"].astype(float)
        errors = tasks["mean_value"].where(is_audited, tasks["best_value"]) - truth
        return float(1 - (errors**2).mean() / truth.var(ddof=0))
    shipped = tasks["verdict"].where(is_audited, tasks["best_label"])
    return share_right(kind, shipped, tasks["label"], np.ones(len(tasks)))


def outcomes(names: Sequence[str], kind: str, n_projects: int) -> pd.DataFrame:
    """A row per project, of designs that have the same settings."""
    made = {
        f"{name}/{seed}": DESIGNS[name].make(WORK(kind, seed, DESIGNS[name].classes))
        for name in names
        for seed in range(n_projects)
    }
    # Other kinds have no formula for their true agreement, but a large project of two votes a task shows it.
    if kind != "choice" and any(DESIGNS[name].kappa for name in names):
        made[REFERENCE] = ESCALATE(WORK(kind, n_projects), n_most=2, n_tasks=30_000)
    answers, experts, truth = (
        pd.concat(getattr(each, side).assign(project=project) for project, each in made.items())
        for side in ("answers", "experts", "truth")
    )
    cards, gates, tasks, todos = built_tables(
        MARTS,
        aq_annotations=answers,
        aq_questions={"label": {"kind": kind}},
        **({"aq_expert_labels": experts} if len(experts) else {}),
        **DESIGNS[names[0]].settings,
    )
    scores = {project: true_score(kind, own) for project, own in tasks.merge(truth).groupby("project")}
    rows = cards[cards["project"] != REFERENCE].reset_index(drop=True)
    rows["design"] = rows["project"].str.rpartition("/")[0]
    kappa = rows["design"].map({name: DESIGNS[name].kappa for name in names}).astype(float)
    agreement, shipped = (first_gate(kind, role) for role in ("agreement", "audit"))
    gates = as_merits(gates)
    if REFERENCE in made:
        is_reference = (gates["project"] == REFERENCE) & (gates["gate"] == agreement)
        kappa = kappa.where(kappa.isna(), gates["value"][is_reference].mean())
    rows["gate"] = np.where(kappa.isna(), shipped, agreement)
    rows = rows.merge(gates[["project", "gate", "value", "ci_low", "ci_high", "threshold"]], how="left")
    rows["truth"] = kappa.fillna(rows["project"].map(scores)).where(rows["value"].notna())
    # The diagnosis names only the weakest slice, and the to-dos all that are weak.
    weak = rows["project"].map(todos.groupby("project")["todo"].sum()).astype("str").fillna("")
    is_found = [
        DESIGNS[name].finding in codes.split(",") and DESIGNS[name].words in words
        for name, codes, words in zip(rows["design"], rows["finding_codes"].fillna(""), weak, strict=True)
    ]
    return rows.assign(is_found=is_found)


def rates(rows: pd.DataFrame) -> pd.DataFrame:
    has_truth, is_under = rows["truth"].notna(), rows["truth"] < rows["threshold"]
    columns = {
        "truth": rows["truth"],
        "value": rows["value"],
        "covered": rows["truth"].between(rows["ci_low"], rows["ci_high"]).where(has_truth).astype(float),
        "pass": rows["status"] == "pass",
        "pass_if_under": (rows["status"] == "pass").where(is_under).astype(float),
        "fail": rows["status"] == "fail",
        "found": rows["is_found"]
        .where(rows["design"].map(lambda name: DESIGNS[name].finding) != "")
        .astype(float),
    }
    return pd.DataFrame(columns).groupby(rows["design"], sort=False).mean()


def measured(names: Sequence[str], kind: str, n_projects: int) -> pd.DataFrame:
    """Designs with the same settings share a build."""
    builds: dict[str, list[str]] = {}
    for name in names:
        if kind == "choice" or DESIGNS[name].is_of_any_kind:
            builds.setdefault(json.dumps(DESIGNS[name].settings), []).append(name)
    return pd.concat(outcomes(own, kind, n_projects) for own in builds.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--projects", type=int, default=200, help="of each design. Other kinds get a fifth.")
    parser.add_argument("--kinds", nargs="+", default=list(KINDS))
    parser.add_argument("--designs", nargs="+", default=[""], help="parts of their names")
    given = parser.parse_args()
    names = [name for name in DESIGNS if any(part in name for part in given.designs)]
    for kind in given.kinds:
        n_projects = given.projects if kind == "choice" else given.projects // 5
        table = rates(measured(names, kind, n_projects))
        print(f"\n{kind}, {n_projects} projects of each design", flush=True)
        print(table.reindex([name for name in names if name in table.index]).round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
