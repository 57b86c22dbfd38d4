"""How right rankings, corrected shares and the intervals of spans are, over simulated projects.

With AQ_REAL_DATA, it also scores the best spans of two public sets.

PYTHONPATH=.:integration_tests/support .venv/bin/python benchmarks/evaluation_quality.py --projects 400
"""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evaluations import Marker, simulate_judged, simulate_pairs, simulate_spans
from runner import built_projects

PROJECTS = 400
SCORES = np.linspace(1.5, -1.5, 15)
PAIRS = {"label": {"kind": "pairwise"}}


def rankings(projects: int, guessers: int, **settings: Any) -> pd.DataFrame:
    """Each of 15 items beside its true score and rank, from 500 tasks of 3 votes by 12 workers."""
    answers = [simulate_pairs(SCORES, 500, guessers=guessers, seed=seed) for seed in range(projects)]
    (rows,) = built_projects(
        answers, None, ["aq_rankings"], aq_questions={"label": PAIRS["label"] | settings}
    )
    place = rows["item"].str[1:].astype(int)
    return rows.assign(true_score=SCORES[place], true_rank=place + 1)


def score_coverage(rows: pd.DataFrame) -> float:
    return float(rows["true_score"].between(rows["ci_low"], rows["ci_high"]).mean())


def rank_error(rows: pd.DataFrame) -> float:
    return float((rows["rank"] - rows["true_rank"]).abs().mean())


def share_coverage(projects: int, share: float, checked: int) -> float:
    """A lenient judge labels 1,000 tasks, and an expert a random sample."""
    judged = [simulate_judged({"judge": (0.6, 0.95)}, 1000, share, seed) for seed in range(projects)]
    (rows,) = built_projects(
        [answers for answers, _ in judged],
        [truth.head(checked) for _, truth in judged],
        ["aq_judge_labels where period = 'all' and label = 'pass'"],
    )
    return float(((rows["ci_low"] <= share) & (share <= rows["ci_high"])).mean())


def span_coverage(
    projects: int, markers: Sequence[Marker] = (Marker(0.2, 0.1, 0.2),) * 8
) -> "pd.Series[Any]":
    """The true values are those of one project of 60,000 tasks."""
    marked = [simulate_spans(markers, 200 if seed else 60_000, seed=seed) for seed in range(projects + 1)]
    (rows,) = built_projects(
        [answers for answers, _ in marked],
        [truth for _, truth in marked],
        ["aq_metrics where period = 'all' and label is null and comparison in ('votes', 'vote_vs_expert')"],
        aq_questions={"label": {"kind": "spans"}},
    )
    keys = ["comparison", "metric"]
    rows = rows.query("project != '0'").merge(rows.query("project == '0'")[[*keys, "value"]], on=keys)
    return (
        rows["value_y"].between(rows["ci_low"], rows["ci_high"]).groupby([rows[key] for key in keys]).mean()
    )


def span_scores(best: pd.DataFrame, truth: pd.DataFrame) -> dict[str, float]:
    """Rows of aq_spans against the truth, on the tasks that have one."""
    best = best[best["task_id"].isin(truth["task_id"])].rename(
        columns={"span_start": "start", "span_end": "end"}
    )
    spans = [
        set(rows.dropna(subset="start")[["task_id", "label", "start", "end"]].itertuples(index=False))
        for rows in (best, truth)
    ]
    positions = [
        {(task, label, place) for task, label, start, end in side for place in range(int(start), int(end))}
        for side in spans
    ]

    def f1(one: set[Any], other: set[Any]) -> float:
        return 2 * len(one & other) / (len(one) + len(other))

    return {"span_f1": f1(*spans), "overlap_f1": f1(*positions)}


def public_span_scores(forms: Path, name: str) -> dict[str, float]:
    (best,) = built_projects(
        [pd.read_csv(forms / f"{name}.csv.gz", dtype=str)],
        None,
        ["aq_spans where is_best"],
        aq_questions={"label": {"kind": "spans"}},
    )
    return span_scores(best, pd.read_csv(forms / f"{name}_truth.csv.gz"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--projects", type=int, default=PROJECTS)
    projects = parser.parse_args().projects
    for title, rows in {
        "no guessers": rankings(projects // 2, 0),
        "a third guessing": rankings(projects // 4, 4),
        "the same, unweighted": rankings(projects // 4, 4, weighting=False),
    }.items():
        in_ranks = rows["true_rank"].between(rows["rank_low"], rows["rank_high"]).mean()
        print(
            f"Rankings, {title}: scores covered {score_coverage(rows):.1%}, ranks {in_ranks:.1%};"
            f" ranks off by {rank_error(rows):.2f}; weighted {rows['is_weighted'].mean():.0%}"
        )
    for share, checked in [(0.7, 100), (0.9, 200)]:
        covered = share_coverage(2 * projects, share, checked)
        print(f"Corrected share of {share}, {checked} checked: {covered:.1%} covered")
    print(f"Coverage on spans\n{span_coverage(projects).round(3).to_string()}")
    if real_data := os.environ.get("AQ_REAL_DATA"):
        for name in ("conll", "abstracts"):
            scores = public_span_scores(Path(real_data) / "forms", name)
            print(f"Best spans on {name}:", ", ".join(f"{key} {value:.4f}" for key, value in scores.items()))


if __name__ == "__main__":
    main()
