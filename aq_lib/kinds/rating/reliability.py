"""Intraclass correlations for absolute agreement, with raters as random: Shrout and Fleiss's ICC(2).

Henderson's first method splits the variance between tasks, raters and noise. It takes any design, and on a
complete table it is the usual analysis of variance. Resamples keep the raters' share of the errors.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...stats.arrays import Floats, Ints, Runs
from ...stats.overlap import MAX_VOTES
from ...stats.sums import named_totals, tallied
from ..graded.answers import Answers, scopes_of
from ..graded.comparisons import first_votes, shared_votes

# Of a scope: its raters, the sum of their squared numbers of ratings, the sum of their squared totals over
# those numbers, and the mean over all its tasks of one over their number of ratings.
DESIGN = ["n_raters", "squared_sizes", "squared_totals", "per_rating"]


def designs_of(blocks: Blocks[Sequence[Answers]], scales: Mapping[int, tuple[float, float]]) -> pd.DataFrame:
    """DESIGN by scope. `scales` have the mean and the deviation that standardise a question's ratings."""

    def sums(parts: Sequence[Answers]) -> Iterator[tuple[str, pd.DataFrame]]:
        for part in parts:
            mean, deviation = scales[part.question]
            for scope in scopes_of(part.columns, with_deliveries=True):
                rows, _ = shared_votes(part, scope)
                keys = {"scope": scope[rows], "worker": part["worker_key"][rows]}
                yield (
                    "raters",
                    tallied(keys, n=np.ones(len(rows)), total=(part["rating"][rows] - mean) / deviation),
                )
                rows, tasks = first_votes(part, scope)
                keys = {"scope": scope[rows[tasks.starts]]}
                yield "tasks", tallied(keys, n=np.ones(len(tasks.sizes)), per_rating=1 / tasks.sizes)

    found = named_totals(blocks, sums)
    raters, tasks = found["raters"], found["tasks"]
    terms = {
        "n_raters": 1.0,
        "squared_sizes": raters["n"] ** 2,
        "squared_totals": raters["total"] ** 2 / raters["n"],
    }
    return pd.DataFrame(terms).groupby(level=0).sum().assign(per_rating=tasks["per_rating"] / tasks["n"])


def task_terms(values: Floats, tasks: Runs, scope: Ints, designs: pd.DataFrame) -> Floats:
    """Each task also carries its scope's design."""
    n, total = tasks.sizes, tasks.sum(values)
    own = [np.ones(len(n)), n, n**2, total, total**2 / n, tasks.sum(values**2)]
    return np.column_stack([*own, designs.loc[scope[tasks.starts], DESIGN].to_numpy()])


def correlations(totals: Floats, far: float, imagined: Floats) -> tuple[Floats, Floats]:
    """Of one rating, and of a task's mean. `totals` are [term, resample], and the imagined errors `far`."""
    n_tasks, n, squared_sizes, total, of_tasks, squares, *design = totals * totals[0, 0] / totals[0]
    n_raters, rater_sizes, of_raters, per_rating = (each[0] / n_tasks[0] for each in design)
    correction, effective = total**2 / n, n - squared_sizes / n
    error = (squares - of_tasks) / (n - n_tasks)
    # These two equations have two unknowns: the variances of the tasks and of the raters.
    of_task_sums = of_tasks - correction - (n_tasks - 1) * error
    of_rater_sums = of_raters - correction[0] - (n_raters - 1) * error[0]
    shared = rater_sizes / n[0] - 1
    crossed, own = n_raters - squared_sizes[0] / n[0], n[0] - rater_sizes / n[0] - (n_raters - 1)
    determinant = effective[0] * own + shared * crossed
    raters = (
        (effective[0] * of_rater_sums - crossed * of_task_sums[0]) / determinant if determinant > 1e-9 else 0
    )
    share = np.clip(raters / max(error[0], 1e-300), -1 / max(n_tasks[0] - 1, 1), 1)
    variance = (of_task_sums + shared * share * error) / effective + error

    agreeing, guessed = imagined[:2] * max(far, variance[0])
    one = np.maximum(1 - (n * error + guessed) / (n * variance + agreeing + guessed), -1)
    one = one if variance[0] > 1e-12 and n_tasks[0] > 1.5 else one * np.nan
    return one, of_mean(one, 1 / per_rating)


def of_mean(one: Floats, n_ratings: Floats | float) -> Floats:
    """Spearman and Brown's formula, which is cut off at -1.

    >>> of_mean(np.array([0.5, -0.9]), 3).tolist()
    [0.75, -1.0]
    """
    return np.maximum(n_ratings * one / np.maximum(1 + (n_ratings - 1) * one, 1e-12), -1)


def rater_plans(metrics: pd.DataFrame, questions: Sequence[int]) -> pd.DataFrame:
    """Rows of the overlap plan: the reliability of the mean of so many ratings."""
    is_own = (metrics["metric"] == "icc") & (metrics["trial"] == 0) & metrics["scope_key"].isin(questions)
    found = (
        metrics[is_own].dropna(subset="value").rename(columns={"scope_key": "question_key", "n": "n_tasks"})
    )
    rows = found.merge(pd.DataFrame({"n": range(1, MAX_VOTES + 1)}), how="cross")
    sizes = rows["n"].to_numpy(float)
    ends = {name: of_mean(rows[name].to_numpy(float), sizes) for name in ("value", "ci_low", "ci_high")}
    return rows.assign(**ends, basis="modelled", reference="icc", is_ceiling=True)
