"""How right the intervals, slices, best values and worker actions of forms are, over simulated projects.

PYTHONPATH=.:integration_tests/support .venv/bin/python benchmarks/form_quality.py --projects 1000
"""

import argparse
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from forms import OPTIONS, QUESTIONS, Form, Rater, simulate_form, team
from runner import built_projects

PROJECTS = 1000
TASKS, CONTROLS, AUDITED = 300, 100, 150
ALIKE = team(12)
MIXED = [
    *team(12),
    Rater("guesser", guesses=True),
    Rater("sloppy", noise=1.2, slips=0.25),
    Rater("lenient", leniency=1),
]
GRADED = {name: QUESTIONS[name] for name in ("stars", "issues")}


def built(forms: Sequence[Form], tables: Sequence[str], **variables: Any) -> list[pd.DataFrame]:
    """Each form is a project. The first tasks of each are its audit."""

    return built_projects(
        [form.answers for form in forms], [form.truth.head(AUDITED) for form in forms], tables, **variables
    )


def ticks_of(sets: "pd.Series[Any]") -> Any:
    return np.column_stack([sets.str.contains(option) for option in OPTIONS])


def true_values() -> Mapping[tuple[str, str, str], float]:
    """From the definitions, on 400,000 tasks. Two answers to different tasks stand for chance."""
    form = simulate_form(ALIKE, 400_000, seed=10**6)
    stars, ticks = form.answers["stars"].to_numpy(float), ticks_of(form.answers["issues"])
    true_stars, true_ticks = form.truth["stars"].to_numpy(float), ticks_of(form.truth["issues"])

    def alpha(values: Any, distance: Any) -> float:
        one, other = values[::3], values[1::3]
        return float(1 - distance(one, other).mean() / distance(one, np.roll(other, 1, axis=0)).mean())

    def squared(one: Any, other: Any) -> Any:
        return (one - other) ** 2

    def jaccard(one: Any, other: Any) -> Any:
        union = (one | other).sum(1)
        return np.where(union, 1 - (one & other).sum(1) / np.maximum(union, 1), 0)

    def masi(one: Any, other: Any) -> Any:
        is_within, is_around = (one <= other).all(1), (one >= other).all(1)
        weight = np.select([is_within & is_around, is_within | is_around], [1, 2 / 3], 1 / 3)
        return 1 - (1 - jaccard(one, other)) * weight

    values = {
        ("votes", "interval_alpha", ""): alpha(stars, squared),
        ("votes", "ordinal_alpha", ""): alpha(pd.Series(stars).rank().to_numpy(), squared),
        ("votes", "mean_rating", ""): stars.mean(),
        ("votes", "jaccard_alpha", ""): alpha(ticks, jaccard),
        ("votes", "masi_alpha", ""): alpha(ticks, masi),
        ("votes", "krippendorff_alpha", "facts"): alpha(ticks[:, 0].astype(float), squared),
    }
    means, majority = stars.reshape(-1, 3).mean(1), ticks.reshape(-1, 3, len(OPTIONS)).sum(1) > 1
    for comparison, (rated, right, ticked, due) in {
        "vote_vs_control": (stars, true_stars.repeat(3), ticks, true_ticks.repeat(3, 0)),
        "vote_vs_expert": (stars, true_stars.repeat(3), ticks, true_ticks.repeat(3, 0)),
        "verdict_vs_expert": (means, true_stars, majority, true_ticks),
        "vote_vs_verdict": (stars, means.repeat(3), ticks, majority.repeat(3, 0)),
    }.items():
        mean_square = squared(rated, right).mean()
        values |= {
            (comparison, "mae", ""): np.abs(rated - right).mean(),
            (comparison, "rmse", ""): np.sqrt(mean_square),
            (comparison, "closeness", ""): 1
            - mean_square / (stars if "control" in comparison else right).var(),
            (comparison, "micro_f1", ""): 2 * (ticked & due).sum() / (ticked.sum() + due.sum()),
        }
    return values


def coverage(projects: int) -> "pd.Series[Any]":
    forms = [simulate_form(ALIKE, TASKS, controls=CONTROLS, seed=seed) for seed in range(projects)]
    (metrics,) = built(forms, ["aq_metrics where period = 'all'"], aq_questions=GRADED)
    truth = pd.Series(true_values(), name="truth").rename_axis(["comparison", "metric", "label"])
    rows = metrics.fillna({"label": ""}).merge(truth.reset_index())
    return (
        rows["truth"]
        .between(rows["ci_low"], rows["ci_high"])
        .groupby([rows["comparison"], rows["metric"]])
        .mean()
    )


def marked_projects(projects: int, hard_language: str | None = None) -> tuple[float, float]:
    """The shares of projects with a marked slice, and whose diagnosis names the hard language."""
    forms = [
        simulate_form(ALIKE, 600, 4, CONTROLS, seed, hard_language=hard_language) for seed in range(projects)
    ]
    slices, cards = built(
        forms,
        ["aq_slices", "aq_scorecard where period = 'all'"],
        aq_questions=QUESTIONS,
        aq_slices=["language", "vendor"],
    )
    is_named = cards["diagnosis"].str.contains(f'language "{hard_language}"')
    return slices.groupby("project")["is_different"].any().mean(), is_named.groupby(
        cards["project"]
    ).any().mean()


def errors_and_actions(raters: Sequence[Rater], projects: int) -> tuple[float, pd.DataFrame]:
    """The best values' RMSE over the plain means', off the audit; and each kind of worker's actions."""
    forms = [simulate_form(raters, 600, seed=seed) for seed in range(projects)]
    tasks, workers = built(
        forms,
        ["aq_tasks where question = 'stars' and expert_label is null", "aq_workers where period = 'all'"],
        aq_questions=GRADED,
    )
    truth = pd.concat(form.truth.assign(project=str(number)) for number, form in enumerate(forms))
    tasks = tasks.merge(truth, on=["project", "task_id"])
    best, mean = (((tasks[name] - tasks["stars"]) ** 2).mean() for name in ("best_value", "mean_value"))
    who = workers["worker_id"].str.replace(r"^r\d+$", "sound", regex=True)
    return float(np.sqrt(best / mean)), pd.crosstab(
        [who, workers["question"]], workers["action"], normalize="index"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--projects", type=int, default=PROJECTS)
    projects = parser.parse_args().projects
    print(f"Coverage of 95% intervals, {projects} projects\n{coverage(projects).round(3).to_string()}")
    print(f"Projects without a difference that have a marked slice: {marked_projects(projects // 4)[0]:.1%}")
    print(f"Projects with a hard language that name it: {marked_projects(projects // 20, 'fr')[1]:.1%}")
    for title, raters in {"alike": ALIKE, "mixed": MIXED}.items():
        ratio, actions = errors_and_actions(raters, projects // 10)
        print(f"Workers {title}: best values have {ratio:.3f} of the mean's RMSE\n{actions.round(3)}")


if __name__ == "__main__":
    main()
