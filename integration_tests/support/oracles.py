"""Expected values from peer libraries or textbook formulas, and checks of a build against them.

NaN stands for a value that must be NULL. Frames of answers have our input columns, with "" for an empty cell.
"""

import hashlib
import warnings
from collections import Counter
from collections.abc import Sequence
from types import SimpleNamespace

import krippendorff
import numpy as np
import pandas as pd
import pytest
from crowdkit.metrics.data import consistency as crowdkit_consistency
from sklearn import metrics
from statsmodels.stats.inter_rater import fleiss_kappa

from harness import Build

Scores = dict[tuple[str, str | None], float]


def close(expected):
    return pytest.approx(expected, abs=1e-9, nan_ok=True)


def tie_winner(task_id: str, labels: Sequence[str], round_: int = 1) -> str:
    return min(labels, key=lambda x: hashlib.md5(f"{task_id}|{round_}|{x.casefold()}".encode()).hexdigest())


def classification(
    reference: pd.Series, assigned: pd.Series, beta: float = 2, weights: np.ndarray | None = None
) -> Scores:
    """scikit-learn's scores, by metric and label."""
    labels = sorted({*reference, *assigned})
    pair = [pd.Index(labels).get_indexer(side) for side in (reference, assigned)]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about classes that one side lacks
        scores = {
            ("accuracy", None): metrics.accuracy_score(*pair, sample_weight=weights),
            ("balanced_accuracy", None): metrics.balanced_accuracy_score(*pair, sample_weight=weights),
            ("mcc", None): metrics.matthews_corrcoef(*pair, sample_weight=weights)
            if reference.nunique() > 1
            else np.nan,
        }
    for average in (None, "macro", "weighted"):
        options = {"average": average, "zero_division": 0 if average else np.nan, "sample_weight": weights}
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(*pair, **options)
        fbeta = metrics.fbeta_score(*pair, beta=beta, **options)
        for name, value in {"precision": precision, "recall": recall, "f1": f1, "fbeta": fbeta}.items():
            if average:
                scores[f"{average}_{name}", None] = value
            else:
                scores |= {(name, label): each for label, each in zip(labels, value, strict=True)}
    return scores


def agreement(counts: np.ndarray) -> dict[str, float]:
    """Agreement on a tasks-by-classes table. Kappa and AC1 are Gwet's forms for unequal overlap."""
    counts = counts[counts.sum(axis=1) > 1]
    sizes = counts.sum(axis=1)
    observed = ((counts * (counts - 1)).sum(axis=1) / (sizes * (sizes - 1))).mean()
    shares = (counts / sizes[:, None]).mean(axis=0)
    chance, gwet_chance = shares @ shares, shares @ (1 - shares) / (len(shares) - 1)
    is_even = len(set(sizes)) == 1
    return {
        "percent_agreement": observed,
        "fleiss_kappa": fleiss_kappa(counts) if is_even else (observed - chance) / (1 - chance),
        "krippendorff_alpha": krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"),
        "gwet_ac1": (observed - gwet_chance) / (1 - gwet_chance),
    }


class Project:
    """What the marts should say about one project whose rows are all usable."""

    def __init__(self, answers: pd.DataFrame, experts: pd.DataFrame, classes: Sequence[str] = ()) -> None:
        self.classes = list(classes) or sorted({*answers["label"], *answers["control_label"]} - {""})
        self.controls = answers[answers["control_label"] != ""]
        votes = answers[answers["control_label"] == ""]
        self.counts = pd.crosstab(votes["task_id"], votes["label"]).reindex(
            columns=self.classes, fill_value=0
        )
        leaders = self.counts.eq(self.counts.max(axis=1), axis=0)
        names = np.array(self.classes)
        self.tasks = pd.DataFrame(
            {
                "n_votes": self.counts.sum(axis=1),
                "verdict": [tie_winner(task, names[row]) for task, *row in leaders.itertuples()],
                "is_tie": leaders.sum(axis=1) > 1,
                "credibility": self.counts.max(axis=1) / self.counts.sum(axis=1),
                "expert": experts[experts["sample"] == "random"].set_index("task_id")["label"],
            },
            index=self.counts.index,
        )
        self.votes = votes.join(self.tasks, on="task_id")
        self.tasks["consistency"] = self.consistency()

    def pairs(self, comparison: str, batch: str = "all") -> pd.DataFrame:
        """The rows of a comparison, with their `reference` and `assigned` labels."""
        audited = self.votes.dropna(subset="expert")
        rows, reference, assigned = {
            "vote_vs_control": (self.controls, "control_label", "label"),
            "vote_vs_verdict": (self.votes[self.votes["n_votes"] > 1], "verdict", "label"),
            "vote_vs_expert": (audited, "expert", "label"),
            "verdict_vs_expert": (audited.drop_duplicates("task_id"), "expert", "verdict"),
        }[comparison]
        rows = rows if batch == "all" else rows[rows["batch"] == batch]
        return rows.assign(reference=rows[reference], assigned=rows[assigned])

    def smoothed_accuracy(self) -> pd.Series:
        def smoothed(comparison: str, least: int) -> pd.Series:
            rows = self.pairs(comparison)
            right = (rows["reference"] == rows["assigned"]).groupby(rows["worker_id"])
            return ((right.sum() + 1) / (right.size() + 2))[right.size() >= least]

        on_verdicts = smoothed("vote_vs_verdict", 0).reindex(self.votes["worker_id"].unique(), fill_value=0.5)
        return pd.concat([on_verdicts, smoothed("vote_vs_control", 5)], axis=1).mean(axis=1)

    def consistency(self) -> pd.Series:
        skills = self.smoothed_accuracy()
        if set(self.votes["label"]) == set(self.classes):
            answers = self.votes[["task_id", "worker_id", "label"]].set_axis(
                ["task", "worker", "label"], axis=1
            )
            verdicts = SimpleNamespace(fit_predict=lambda _: self.tasks["verdict"])
            return crowdkit_consistency(answers, skills, verdicts, by_task=True)

        # crowd-kit cannot be told of a class without votes, so this is the guide's formula as printed.
        skill = self.votes["worker_id"].map(skills)
        wrong = (1 - skill) / (len(self.classes) - 1)

        def likelihood(truth: pd.Series | str) -> pd.Series:
            return skill.where(self.votes["label"] == truth, wrong).groupby(self.votes["task_id"]).prod()

        return likelihood(self.votes["verdict"]) / sum(map(likelihood, self.classes))


def stated(built: Build, project: str, comparison: str, period: str) -> Scores:
    rows = built.rows("aq_metrics", project=project, comparison=comparison, period=period)
    rows = rows[rows["metric"] != "corrected_prevalence"]  # no peer has it; test_decisions.py derives it
    return {(r.metric, None if pd.isna(r.label) else r.label): r.value for r in rows.itertuples()}


def check_comparison(built: Build, name: str, project: Project, comparison: str, period: str = "all") -> None:
    pairs = project.pairs(comparison, period)
    expected = classification(pairs["reference"], pairs["assigned"])
    actual = stated(built, name, comparison, period)
    assert actual == close(dict.fromkeys(actual, np.nan) | expected)
    assert built.metric(name, comparison, "accuracy", period=period)["n"] == pairs["task_id"].nunique()

    cells = built.rows("aq_confusion", project=name, comparison=comparison, period=period)
    counted = {(r.reference_label, r.assigned_label): r.n for r in cells.itertuples() if r.n}
    assert counted == Counter(zip(pairs["reference"], pairs["assigned"], strict=True))


def check_votes(built: Build, name: str, project: Project, period: str = "all") -> None:
    votes = project.votes if period == "all" else project.votes[project.votes["batch"] == period]
    tasks = project.tasks.loc[votes["task_id"].unique()]
    shared = tasks[tasks["n_votes"] > 1].rename(columns={"is_tie": "tie_rate"})
    overall = agreement(project.counts.loc[tasks.index].to_numpy())
    overall |= shared[["credibility", "consistency", "tie_rate"]].mean().to_dict()
    expected = {(metric, None): value for metric, value in overall.items()}
    expected |= {("prevalence", label): (tasks["verdict"] == label).mean() for label in project.classes}
    actual = stated(built, name, "votes", period)
    assert {key: actual.get(key) for key in expected} == close(expected)
    assert built.metric(name, "votes", "fleiss_kappa", period=period)["n"] == len(shared)


def check_tasks(built: Build, name: str, project: Project) -> None:
    actual = built.rows("aq_tasks", project=name).set_index("task_id")
    for column in ("n_votes", "verdict", "is_tie"):
        assert actual[column].to_dict() == project.tasks[column].to_dict()
    for column in ("credibility", "consistency"):
        assert actual[column].to_dict() == close(project.tasks[column].to_dict())


def replayed(votes, n):
    """The votes that are bought in this order, until those that are left cannot tie the leader."""
    for bought in range(1, n):
        first, second, *_ = *sorted(Counter(votes[:bought]).values(), reverse=True), 0
        if first - second > n - bought:
            return bought
    return n
