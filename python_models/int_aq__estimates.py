"""Agreement coefficients, and a bootstrap interval for every metric that tasks' patterns determine.

Each metric is a function of a few totals over tasks. A resample gives every task a random weight (Rubin's
Bayesian bootstrap), so no resample loses a class, and a pattern of n equal tasks needs one Gamma(n) draw.
Half an imagined right task and half a wrong one join each resample, as in Jeffreys' interval: without them
10 right of 10 would look certain. Arrays of totals have one column per resample; column 0 is the data itself.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Columns = dict[str, NDArray[Any]]

COLUMNS = {"period_key": "integer", "comparison": "string", "metric": "string", "label_key": "integer"} | {
    "n": "bigint",
    "value": "double",
    "ci_low": "double",
    "ci_high": "double",
}
MAX_DRAWS = 1000
CHANCE_CORRECTED = ("mcc", "kappa", "alpha", "ac1")


@dataclass(frozen=True)
class Bootstrap:
    """The settings, and the random numbers. Every group gets the same ones, so none depends on another."""

    confidence: float = 0.95
    samples: int = 2000
    seed: int = 0
    beta: float = 2.0

    def generator(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, stream])

    @cached_property
    def _running_weights(self) -> Floats:
        weights = self.generator(0).standard_exponential((MAX_DRAWS, self.samples))
        return np.vstack([np.zeros(self.samples), weights.cumsum(0)])

    def weights(self, sizes: Ints) -> Floats:
        """A Gamma(size) weight per row and resample. Small groups reuse one table of running sums."""
        if sizes.sum() <= MAX_DRAWS:
            draws = np.diff(self._running_weights[np.append(0, sizes.cumsum())], axis=0)
        else:
            draws = self.generator(1).standard_gamma(sizes[:, None], (len(sizes), self.samples))
        return np.column_stack([sizes, draws])

    @cached_property
    def _halves(self) -> Floats:
        return np.pad(self.generator(2).standard_gamma(0.5, (4, self.samples)), ((0, 0), (1, 0)))

    def imagined(self, size: float = 1.0) -> Floats:
        """Four independent weights of half a task of `size` answers, which are 0 for the data itself."""
        return self._halves * size

    def interval(self, values: Floats, n: int, lowest: float) -> tuple[Floats, Floats]:
        """Percentiles of the resamples, widened as Student's t widens a normal interval."""
        if n < 2:
            return np.full(len(values), lowest), np.ones(len(values))
        ordered = np.sort(values[:, 1:], axis=1)
        tail = int((1 - self.confidence) / 2 * self.samples)
        low, middle, high = ordered[:, tail], ordered[:, self.samples // 2], ordered[:, -1 - tail]
        z2, df = NormalDist().inv_cdf((1 + self.confidence) / 2) ** 2, n - 1
        t_over_z = 1 + (z2 + 1) / (4 * df) + (5 * z2**2 + 16 * z2 + 3) / (96 * df**2)
        stretch = t_over_z * np.sqrt((n + 1) / (n - 1))
        return np.maximum(middle - stretch * (middle - low), lowest), np.minimum(
            middle + stretch * (high - middle), 1
        )


class Resample:
    """Resampled totals over one group's rows, where each unit (a pattern) has consecutive rows."""

    def __init__(self, rows: Columns, bootstrap: Bootstrap) -> None:
        self.is_first = np.diff(rows["unit_key"], prepend=-1) != 0
        self.unit = self.is_first.cumsum() - 1
        sizes = rows["n_tasks"][self.is_first]
        self.n_tasks = int(sizes.sum())
        self.row, self.draw = np.arange(len(self.unit)), self.unit
        if len(sizes) > MAX_DRAWS:
            sizes = self._bundle(sizes, bootstrap.generator(3))
        self.weights = bootstrap.weights(sizes)

    def _bundle(self, sizes: Ints, generator: np.random.Generator) -> Ints:
        """Deal the tasks of rare patterns into equal bundles, each drawn as one: the cost stops growing."""
        is_common = sizes * MAX_DRAWS >= 2 * self.n_tasks
        n_common, copies = int(is_common.sum()), np.where(is_common, 1, sizes)
        is_dealt = np.repeat(~is_common, copies)
        n_bundles = min(MAX_DRAWS, int(is_dealt.sum()))
        draws = np.empty(len(is_dealt), np.int64)
        draws[~is_dealt] = np.arange(n_common)
        draws[is_dealt] = n_common + generator.permutation(int(is_dealt.sum())) % n_bundles
        row_copies = copies[self.unit]
        self.row = np.repeat(self.row, row_copies)
        nth = np.arange(len(self.row)) - np.repeat(row_copies.cumsum() - row_copies, row_copies)
        self.draw = draws[(copies.cumsum() - copies)[self.unit[self.row]] + nth]
        return np.append(sizes[is_common], np.ones(n_bundles, np.int64))

    def by_class(self, amounts: NDArray[Any], classes: Ints, n_classes: int) -> Floats:
        n_draws = len(self.weights)
        sums = np.bincount(classes[self.row] * n_draws + self.draw, amounts[self.row], n_classes * n_draws)
        return sums.reshape(n_classes, n_draws) @ self.weights

    def total(self, amounts: NDArray[Any]) -> Floats:
        return np.bincount(self.draw, amounts[self.row], len(self.weights)) @ self.weights


def beyond_chance(observed: Floats, chance: Floats) -> Floats:
    return np.where(chance < 1 - 1e-12, (observed - chance) / (1 - chance), np.nan)


def closeness(observed: Floats, scores: Floats, shares: Floats, other_shares: Floats) -> Floats:
    """One less the mean squared gap between two raters' scores, over the gap that chance would give."""
    chance = scores**2 @ (shares + other_shares) - 2 * (scores @ shares) * (scores @ other_shares)
    return np.where(chance > 1e-9, 1 - observed / chance, np.nan)


def class_scores(right: Floats, reference: Floats, assigned: Floats, beta: float) -> dict[str, Floats]:
    f1, fbeta = ((1 + weight) * right / (weight * reference + assigned) for weight in (1, beta**2))
    return {"precision": right / assigned, "recall": right / reference, "f1": f1, "fbeta": fbeta}


def comparison_metrics(
    cells: Columns, bootstrap: Bootstrap
) -> Iterator[tuple[str, Ints | None, Floats, int]]:
    """The formulas of macros/scores.sql, for resampling. A test holds the two equal."""
    labels, classes = np.unique(np.append(cells["reference_key"], cells["assigned_key"]), return_inverse=True)
    references, assignments = np.split(classes, 2)
    resample, n, k = Resample(cells, bootstrap), cells["n"], len(labels)
    right = resample.by_class(n * (references == assignments), references, k)
    reference, assigned = resample.by_class(n, references, k), resample.by_class(n, assignments, k)
    # A task's answers are neither independent nor one answer: the imagined task lies between the two.
    hit, miss, false_alarm, other_hit = bootstrap.imagined(np.sqrt(reference[:, 0].sum() / resample.n_tasks))

    per_class = class_scores(
        right + hit, reference + hit + miss, assigned + hit + false_alarm, bootstrap.beta
    )
    for metric, values in per_class.items():
        yield metric, labels, values, resample.n_tasks
    accuracy = (right.sum(0) + hit) / (reference.sum(0) + hit + miss)
    yield "accuracy", None, accuracy, resample.n_tasks

    # The classes share the imagined tasks. Alternating the draws keeps two classes' cells independent.
    turn = np.arange(k) % 2
    hits, misses = (np.stack(pair)[turn] / k for pair in ((hit, other_hit), (miss, false_alarm)))
    is_reference = reference[:, 0] > 0
    right, reference, assigned = (
        right + hits,
        reference + hits + misses,
        assigned + hits + np.roll(misses, 1, 0),
    )
    total = reference.sum(0)
    scores = class_scores(right, reference, assigned, bootstrap.beta)
    overall = {"balanced_accuracy": scores["recall"][is_reference].mean(0)}
    for metric, values in scores.items():
        values[:, 0] = np.nan_to_num(values[:, 0])
        overall |= {
            f"macro_{metric}": values.mean(0),
            f"weighted_{metric}": (values * reference).sum(0) / total,
        }
    spread = (total**2 - (reference**2).sum(0)) * (total**2 - (assigned**2).sum(0))
    covariance = right.sum(0) * total - (reference * assigned).sum(0)
    overall["mcc"] = np.where(spread > 0, covariance / np.sqrt(spread), 0) * (
        1 if is_reference.sum() > 1 else np.nan
    )
    if cells["comparison"][0] == "reannotation_vs_original":
        chance = (((reference + assigned) / (2 * total)) ** 2).sum(0)
        overall["fleiss_kappa"] = beyond_chance(right.sum(0) / total, chance)
    if not np.isnan(cells["reference_rank"][0]):
        ranks = np.empty(k)
        ranks[references], ranks[assignments] = cells["reference_rank"], cells["assigned_rank"]
        gaps = resample.total(n * (cells["reference_rank"] - cells["assigned_rank"]) ** 2)
        gaps = gaps + (ranks - np.roll(ranks, -1)) ** 2 @ misses
        overall["quadratic_kappa"] = closeness(gaps / total, ranks, reference / total, assigned / total)
    for metric, values in overall.items():
        yield metric, None, values, resample.n_tasks


def agreement_metrics(votes: Columns, bootstrap: Bootstrap) -> Iterator[tuple[str, Ints | None, Floats, int]]:
    """Over tasks with two or more votes. Unequal numbers of votes follow Gwet's generalisation."""
    labels, classes = np.unique(votes["label_key"], return_inverse=True)
    resample, n, size, k = Resample(votes, bootstrap), votes["n_votes"], votes["n_task_votes"], len(labels)
    is_verdict = votes["label_key"] == votes["verdict_key"]
    agreeing = n * (n - 1) / (size * (size - 1))
    leads = n == n[is_verdict][resample.unit]
    is_tie = is_verdict & (np.bincount(resample.unit, leads)[resample.unit] > 1)

    # The imagined tasks: one unanimous and one without agreement, spread over the classes.
    unanimous, split, *_ = bootstrap.imagined()
    mean_size = np.average(size[is_verdict], weights=votes["n_tasks"][is_verdict])
    tasks = resample.total(is_verdict) + unanimous + split
    shares = (resample.by_class(n / size, classes, k) + (unanimous + split) / k) / tasks
    agreement = (resample.total(agreeing) + unanimous) / tasks
    n_classes = votes["n_classes"][0]
    ac1_chance = (shares * (1 - shares)).sum(0) / (n_classes - 1)

    values = resample.by_class(n, classes, k) + mean_size * (unanimous + split) / k
    n_values = values.sum(0)
    matching = (resample.total(size * agreeing) + mean_size * unanimous) / n_values
    alpha_chance = ((values**2).sum(0) - n_values) / (n_values * (n_values - 1))

    for metric, estimates in {
        "percent_agreement": agreement,
        "fleiss_kappa": beyond_chance(agreement, (shares**2).sum(0)),
        "krippendorff_alpha": beyond_chance(matching, alpha_chance),
        "gwet_ac1": beyond_chance(agreement, ac1_chance if n_classes > 1 else np.ones(1)),
        "credibility": (resample.total(is_verdict * n / size) + unanimous + split / max(k, 2)) / tasks,
        "tie_rate": (resample.total(is_tie) + split) / tasks,
    }.items():
        yield metric, None, estimates, resample.n_tasks
    if np.isnan(votes["scale_rank"][0]):
        return

    def squared_gaps(scores: Floats) -> Floats:
        """Per row, its votes' part of the mean squared gap between two of the task's votes."""
        mean = (np.bincount(resample.unit, n * scores[classes])[resample.unit]) / size
        return np.asarray(2 * n * (scores[classes] - mean) ** 2 / (size - 1))

    ranks = np.empty(k)
    ranks[classes] = votes["scale_rank"]
    gaps = resample.total(squared_gaps(ranks)) + split * np.ptp(ranks) ** 2 / 2
    yield "quadratic_kappa", None, closeness(gaps / tasks, ranks, shares, shares), resample.n_tasks
    # Ordinal alpha scores a label by its mid-rank among all votes. Resamples keep the data's scores.
    midranks = (np.sign(ranks[:, None] - ranks) @ values[:, 0]) / n_values[0]
    gaps = resample.total(size * squared_gaps(midranks)) + mean_size * split * np.ptp(midranks) ** 2 / 2
    observed = gaps * (n_values - 1) / n_values**2
    yield "ordinal_alpha", None, closeness(observed, midranks, *[values / n_values] * 2), resample.n_tasks


def prevalence(verdicts: Columns, bootstrap: Bootstrap) -> Iterator[tuple[str, Ints | None, Floats, int]]:
    """`verdicts` has one row per class, used or not."""
    counts = bootstrap.weights(verdicts["n_tasks"])
    inside, outside, *_ = bootstrap.imagined()
    shares = (counts + inside) / (counts.sum(0) + inside + outside)
    yield "prevalence", verdicts["label_key"], shares, int(verdicts["n_tasks"].sum())


def groups(rows: pd.DataFrame, keys: list[str]) -> Iterator[Columns]:
    """The columns of each run of equal keys, as arrays: slicing a frame costs more than the statistics."""
    columns = {str(name): rows[name].to_numpy() for name in rows.columns}
    for start, end in itertools.pairwise([*np.flatnonzero(~rows.duplicated(keys)), len(rows)]):
        yield {name: column[start:end] for name, column in columns.items()}


def in_content_order(rows: pd.DataFrame, label_columns: list[str], count: str) -> pd.DataFrame:
    """Order units by a hash of what they hold, so that keys, row order and other projects change no draw."""
    group = ["period_key", "comparison"]
    content = rows.groupby(group)[label_columns].rank(method="dense").join(rows[[count, "n_tasks"]])
    hashes = pd.util.hash_pandas_object(content.astype("int64"), index=False).to_numpy() >> 24
    rows = rows.assign(order=hashes)
    rows["order"] = rows.groupby([*group, "unit_key"])["order"].transform("sum")
    return rows.sort_values([*group, "order", "unit_key", *label_columns])


def estimates(
    cells: pd.DataFrame, patterns: pd.DataFrame, classes: pd.DataFrame, bootstrap: Bootstrap
) -> pd.DataFrame:
    """`classes` has a row per period and class of its project, with its `scale_rank` on an ordered scale."""
    ranks = classes.groupby("label_key")["scale_rank"].first().astype(float)
    cells = cells.assign(
        **{f"{side}_rank": cells[f"{side}_key"].map(ranks) for side in ("reference", "assigned")}
    )
    patterns = patterns.assign(comparison="votes", scale_rank=patterns["label_key"].map(ranks))
    verdicts = patterns[patterns["label_key"] == patterns["verdict_key"]]
    verdicts = verdicts.groupby(["period_key", "label_key"], as_index=False)[["n_tasks"]].sum()
    verdicts = classes[classes["period_key"].isin(verdicts["period_key"])].merge(verdicts, how="left")
    verdicts = verdicts.assign(comparison="votes", n_tasks=verdicts["n_tasks"].fillna(0).astype("int64"))
    shared = patterns[patterns["n_task_votes"] > 1]
    shared = shared.assign(n_classes=shared["period_key"].map(classes.groupby("period_key").size()))

    found = []
    for metrics, rows in (
        (comparison_metrics, in_content_order(cells, ["reference_key", "assigned_key"], "n")),
        (agreement_metrics, in_content_order(shared, ["verdict_key", "label_key"], "n_votes")),
        (prevalence, verdicts.sort_values(["period_key", "label_key"])),
    ):
        for group in groups(rows, ["period_key", "comparison"]):
            key = (group["period_key"][0], group["comparison"][0])
            with np.errstate(divide="ignore", invalid="ignore"):
                for metric, labels, values, n in metrics(group, bootstrap):
                    values = np.atleast_2d(values)
                    low, high = bootstrap.interval(
                        values, n, -1.0 if metric.endswith(CHANCE_CORRECTED) else 0.0
                    )
                    names = [None] if labels is None else labels.tolist()
                    figures = zip(names, values[:, 0].tolist(), low.tolist(), high.tolist(), strict=True)
                    found += [(*key, metric, label, n, *numbers) for label, *numbers in figures]
    return pd.DataFrame(found, columns=list(COLUMNS))


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("stg_aq__settings")
    cells = dbt.ref("int_aq__unit_cells")
    patterns = dbt.ref("int_aq__vote_patterns")
    classes = dbt.ref("int_aq__period_classes")
    given = dbt.collect(settings).iloc[0]
    bootstrap = Bootstrap(
        given["confidence"], int(given["bootstrap_samples"]), int(given["seed"]), given["beta"]
    )
    found = estimates(dbt.collect(cells), dbt.collect(patterns), dbt.collect(classes), bootstrap)
    return dbt.table(session, found, COLUMNS)
