"""A worker's distance from the crowd, the experts and the controls, beside that of others on like tasks.

An answer is paired when others did its task: one other where the truth is known, and else two, who can then
be set against each other. A lone answer is set against others' answers with the same value of a factor,
which is a slice or the true class. The factor that excuses most counts.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from .. import limits
from ..stats.arrays import Flags, Floats, Ints
from ..stats.intervals import median
from ..stats.sums import tallied
from .records import CONTROLS, CROWD, EXPERTS
from .seen import NOWHERE, Seen

# All answers that can be checked, whatever by.
ANY = "any"
Sums = Mapping[tuple[str, str], pd.DataFrame]
# Each has some workers, and the number of tasks that each two of them share.
Teams = Iterable[tuple[Ints, Floats]]
Named = Iterator[tuple[tuple[str, str], pd.DataFrame]]


def standing_sums(seen: Seen) -> Named:
    n_others, every = seen.n_others, np.ones(len(seen), bool)
    yield from _mark_sums(seen, ANY, every)
    with np.errstate(divide="ignore", invalid="ignore"):
        if seen.is_crowd.any():
            apart = seen.apart()
            mutual = (seen.on_task(apart) - 2 * apart) / (n_others * (n_others - 1))
            yield from _loss_sums(seen, CROWD, seen.is_crowd, apart / n_others, mutual, n_others > 1)
        for against, rows in ((EXPERTS, seen.is_known & ~seen.is_control), (CONTROLS, seen.is_control)):
            if rows.any():
                others = (seen.on_task(seen.loss) - seen.loss) / n_others
                yield from _loss_sums(seen, against, rows, seen.loss, others, n_others > 0)
                yield from _mark_sums(seen, against, rows)


def _loss_sums(seen: Seen, against: str, rows: Flags, loss: Floats, usual: Floats, is_paired: Flags) -> Named:
    others_right = (seen.on_task(seen.is_right) - seen.is_right) / np.maximum(seen.n_others, 1)
    terms = {"n": rows, "right": seen.is_right, "loss": loss, "square": loss**2, "others_right": others_right}
    usual = np.where(is_paired, usual, 0)
    terms |= {"usual": usual, "gap_square": (loss - usual) ** 2}
    keys = {"worker_key": seen.worker[rows], "is_paired": is_paired[rows].astype(np.int8)}
    yield (against, "losses"), tallied(keys, **{name: each[rows] for name, each in terms.items()})

    rows, factors = rows & ~is_paired if against == CROWD else rows, [seen.question, *seen.slices]
    if rows.any():
        terms = {"n": rows, "right": seen.is_right, "loss": loss, "n_lone": ~is_paired}
        for factor, level in enumerate(factors if against == CROWD else [*factors, seen.true_class]):
            keys = {"factor": np.full(len(seen), factor), "question": seen.question, "level": level}
            keys = {name: each[rows] for name, each in (keys | {"worker_key": seen.worker}).items()}
            yield (against, "levels"), tallied(keys, **{name: each[rows] for name, each in terms.items()})


def _mark_sums(seen: Seen, against: str, rows: Flags) -> Named:
    squares = {"given": seen.squares, "reference": seen.reference.squares(len(seen))}
    terms = {name: seen.unit * each[rows] for name, each in squares.items()}
    ones = np.ones(rows.sum())
    yield (
        (against, "squares"),
        tallied({"worker_key": seen.worker[rows]}, n=ones, unit=seen.unit * ones, **terms),
    )
    for side, marks in (("given", seen.given.of(rows)), ("reference", seen.reference.of(rows))):
        keys = {"worker_key": seen.worker[marks.owner], "label": marks.label}
        yield (
            (against, side),
            tallied(keys, total=marks.value, unplaced=marks.value * (marks.place == NOWHERE)),
        )


def chance_loss(sums: Sums, against: str, one: str, other: str) -> "pd.Series[float]":
    """Per worker: the mean distance between the two sides, `given` or `reference`, of unrelated tasks."""
    squares = sums[against, "squares"]
    products = (sums[against, one]["unplaced"] * sums[against, other]["unplaced"]).groupby("worker_key").sum()
    product = products.reindex(squares.index, fill_value=0) * squares["unit"] / squares["n"] ** 2
    return ((squares[one] + squares[other] - 2 * product) / squares["n"]).clip(lower=0).round(12)


def mean_distances(sums: Sums, n_workers: int) -> Floats:
    """From the crowd, by worker key."""
    means, own = np.zeros(n_workers), sums[CROWD, "losses"].groupby("worker_key").sum()
    means[own.index] = own["loss"] / own["n"]
    return means


def partner_sums(seen: Seen, means: Floats) -> Named:
    """On a task with two votes, it is usual to differ as much as the partner does from anyone."""
    rows, own = seen.is_crowd & (seen.n_others == 1), means[seen.worker]
    if rows.any():
        yield (
            (CROWD, "partners"),
            tallied({"worker_key": seen.worker[rows]}, usual=(seen.on_task(own) - own)[rows]),
        )


def enough_answers(counts: Sequence[float]) -> float:
    """For a worker to be a part of the yardstick. Where few have many, the busier half is.

    >>> enough_answers([20] * 5 + [2] * 9), enough_answers([20] * 4 + [2] * 9)
    (20, 2.0)
    """
    if sum(n >= limits.JUDGE_MIN_ANSWERS for n in counts) >= limits.YARDSTICK_MIN_WORKERS:
        return limits.JUDGE_MIN_ANSWERS
    return min(median(counts), limits.JUDGE_MIN_ANSWERS)


def standings(sums: Sums, against: str, question_of: Ints, teams: Teams = ()) -> pd.DataFrame:
    """Rows of `Standing`."""
    losses = sums[against, "losses"]
    rows = losses.groupby("worker_key").sum()
    n, question = rows["n"], question_of[rows.index]
    lone = _on_like_tasks(sums.get((against, "levels"))).reindex(rows.index).fillna(0)
    if (against, "partners") in sums:
        lone["loss"] = np.fmax(lone["loss"], sums[against, "partners"]["usual"].reindex(rows.index))
    team = rows.groupby(question).transform("sum")
    size, usual = (team["square"] / team["loss"]).fillna(1), (rows["usual"] + lone["loss"]) / n
    paired = losses.query("is_paired == 1").droplevel("is_paired").reindex(rows.index, fill_value=0)
    excess = (paired["loss"] - paired["usual"]) / n
    usual = (usual - _colleagues_weakness(excess, teams) * paired["n"] / n).clip(lower=0).round(9)
    scatter = losses["gap_square"] - (losses["loss"] - losses["usual"]) ** 2 / losses["n"]

    is_enough = n >= n.groupby(question).transform(lambda own: enough_answers(list(own)))
    middle = usual.where(is_enough).groupby(question).transform("median")
    by_chance = np.sqrt(middle * np.maximum(size - middle, middle) / n)

    def are_harder(z: float) -> "pd.Series[bool]":
        return pd.Series(
            usual - middle > np.maximum(limits.HARDER_TASKS_SHARE * middle, z * by_chance) + 1e-9
        )

    columns = {
        "against": against,
        "n": n,
        "n_right": rows["right"],
        "usual_right": rows["others_right"] + (0 if against == CROWD else lone["right"]),
        "loss": rows["loss"] / n,
        "usual_loss": usual,
        # One imagined miss keeps a few uniform answers from looking certain.
        "loss_error": np.sqrt(scatter.groupby("worker_key").sum().clip(lower=0) + size**2) / n,
        "miss_size": (rows["square"] / rows["loss"]).fillna(size),
        "team_loss": (team["loss"] - rows["loss"]) / (team["n"] - n),
        "guess_loss": chance_loss(sums, ANY if against == CROWD else against, "given", "reference"),
        "has_harder_tasks": are_harder(limits.HARDER_TASKS_Z),
        "has_far_harder_tasks": are_harder(limits.FAR_HARDER_TASKS_Z),
        "is_paired": paired["n"] > n / 2,
        "is_unmatched": (against != CROWD) & (lone["n_unmatched"] > limits.UNMATCHED_SHARE * n),
    }
    return pd.DataFrame(columns, rows.index).reset_index()


def _on_like_tasks(levels: pd.DataFrame | None) -> pd.DataFrame:
    """Per worker: what others would lose and get right on their lone answers, and how many have no match."""
    if levels is None:
        return pd.DataFrame(columns=["loss", "right", "n_unmatched"], dtype=float)
    others = levels.groupby(["factor", "question", "level"]).transform("sum") - levels
    anywhere = levels.groupby(["factor", "question"]).transform("sum")
    anywhere -= levels.groupby(["factor", "question", "worker_key"]).transform("sum")
    few = limits.MIN_MATCHING_ANSWERS
    expected = {
        name: levels["n_lone"] * (others[name] + few * anywhere[name] / anywhere["n"]) / (others["n"] + few)
        for name in ("loss", "right")
    }
    expected["n_unmatched"] = levels["n_lone"] * ((others["n"] < few) & (levels["n"] >= few))
    by_factor = pd.DataFrame(expected).groupby(["worker_key", "factor"]).sum().round(9)
    hardest = by_factor.sort_values("loss", kind="stable").groupby("worker_key").last()
    return hardest.assign(n_unmatched=by_factor["n_unmatched"].groupby("worker_key").max())


def _colleagues_weakness(excess: "pd.Series[float]", teams: Teams) -> "pd.Series[float]":
    """Poor colleagues make tasks look hard, and would hide a whole weak intake behind each other.

    A worker's excess is their own weakness less that of their colleagues. That is solved for the weaknesses.
    """
    gaps = pd.Series(0.0, excess.index)
    for workers, shared in teams:
        met = shared / np.maximum(shared.sum(1, keepdims=True), 1)
        weakness = np.linalg.solve(
            np.eye(len(met)) - limits.COLLEAGUE_DAMPING * met, excess[workers].to_numpy()
        )
        # The usual worker is no yardstick for a group that never meets anyone as good.
        order = np.argsort(weakness.round(9), kind="stable")
        better = weakness[order][
            (met[:, order].cumsum(1).round(9) >= limits.BETTER_COLLEAGUES_SHARE).argmax(1)
        ]
        gaps[workers] = np.maximum(met @ weakness - np.maximum(np.median(weakness), better), 0)
    return gaps
