"""Each worker's distance from each camp, and what the camps part on."""

from collections.abc import Mapping
from string import ascii_uppercase

import numpy as np
import pandas as pd

from .. import limits
from ..stats.arrays import Ints
from ..stats.sums import tallied
from ..words import figure
from .camps import NO_CAMP
from .records import CAMP
from .seen import UNLABELLED, Seen
from .standing import Named, Sums

ALL_CAMPS = -1


def side_sums(seen: Seen, camps: Ints) -> Named:
    own, marks = np.where(seen.is_crowd, camps[seen.worker], NO_CAMP), seen.given
    (cell, first), n_members = seen.cells, seen.on_task(own != NO_CAMP)
    if not n_members.any():
        return
    for camp in range(ALL_CAMPS, int(camps.max()) + 1):
        is_in = own != NO_CAMP if camp == ALL_CAMPS else own == camp
        n, keys = seen.on_task(is_in), {"question": seen.question, "camp": np.full(len(seen), camp)}
        # Each label's part in the distances of all pairs, and its share on tasks that another camp did too.
        weight, value = is_in * (n < n_members) / np.maximum(n, 1), marks.value * is_in[marks.owner]
        apart = n[marks.owner] * value**2 - value * np.bincount(cell, value, len(first))[cell]
        of_marks = {name: key[marks.owner] for name, key in keys.items()} | {"label": marks.label}
        yield (CAMP, "labels"), tallied(of_marks, apart=apart, given=value * weight[marks.owner])
        yield (CAMP, "sizes"), tallied(keys, n_pairs=is_in * (n - 1) / 2, n_mixed=weight)
        if camp == ALL_CAMPS:
            continue
        rows = seen.is_crowd & (n - is_in > 0)
        distance = seen.apart(is_in) / np.maximum(n - is_in, 1)
        of_rows = {"worker_key": seen.worker[rows], "camp": keys["camp"][rows]}
        yield (
            (CAMP, "losses"),
            tallied(of_rows, n=rows[rows], loss=distance[rows], square=distance[rows] ** 2),
        )
        rows &= is_in & (n < n_members)
        gap = (seen.apart(own != NO_CAMP) - seen.apart(is_in))[rows] / (n_members - n)[rows] - distance[rows]
        yield (CAMP, "gaps"), tallied({"question": seen.question[rows]}, n=rows[rows], gap=gap, square=gap**2)
        for level in seen.slices:
            of_slices = {name: key[is_in] for name, key in (keys | {"level": level}).items()}
            yield (CAMP, "slices"), tallied(of_slices, n=is_in[is_in])


def refuted(sums: Sums) -> Ints:
    """The questions whose groups differ no more on the very same tasks, and so only have other tasks."""
    gaps = sums[CAMP, "gaps"]
    is_clear = gaps["gap"] > limits.SOUND_Z * np.sqrt(gaps["square"])
    return np.asarray(gaps.index[(gaps["n"] >= limits.CAMP_MIN_MIXED_ANSWERS) & ~is_clear])


def camp_standings(sums: Sums, camps: Ints, question_of: Ints) -> pd.DataFrame:
    """Rows of `Standing`, against a worker's own camp or else the one that they stand out from least."""
    rows = sums[CAMP, "losses"].reset_index()
    is_member = camps[rows["worker_key"]] == rows["camp"]
    keys = [question_of[rows["worker_key"]], rows["camp"].to_numpy()]
    within = rows[["n", "loss"]].mul(is_member, axis=0).groupby(keys).transform("sum")
    size = rows["square"].groupby(keys[0]).transform("sum") / rows["loss"].groupby(keys[0]).transform("sum")
    rows = rows.assign(
        is_member=is_member,
        miss_size=size,
        loss=rows["loss"] / rows["n"],
        usual_loss=within["loss"] / within["n"],
        loss_error=np.sqrt((rows["square"] - rows["loss"] ** 2 / rows["n"]).clip(lower=0) + size**2)
        / rows["n"],
    )
    rows["excess"] = (rows["loss"] - rows["usual_loss"]).round(9)
    rows = rows.sort_values(["is_member", "excess"], ascending=[False, True], kind="stable")
    turn = rows.groupby("worker_key").cumcount()
    nearest, second = (rows[turn == place].set_index("worker_key") for place in (0, 1))
    second = second.reindex(nearest.index)
    lead = second["excess"] - nearest["excess"]
    # Those who were not searched join a camp that they are clearly nearer to, and near.
    has_joined = (lead > limits.SOUND_Z * np.hypot(nearest["loss_error"], second["loss_error"])) & (
        nearest["excess"] < lead / 2
    )
    names = nearest["camp"].map(ascii_uppercase.__getitem__).where(nearest["is_member"] | has_joined)
    return nearest.assign(against=CAMP, camp=names).reset_index()


def described(
    sums: Sums,
    question: int,
    sizes: "pd.Series[int]",
    labels: Mapping[int, str],
    slices: Mapping[int, tuple[str, str]],
) -> str:
    """`sizes` counts the members by their camp's name, and `slices` names each slice's scope."""
    listed = _joined([f"{name} with {n}" for name, n in sizes.sort_index().items()])
    opening = (
        f"The workers form {len(sizes)} camps who agree within themselves, and often answer the same task "
    )
    opening += f"differently: {listed} workers."
    return opening + _parting(sums, question, labels) + _following(sums, question, int(sizes.sum()), slices)


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _parting(sums: Sums, question: int, labels: Mapping[int, str]) -> str:
    marks, sizes = (pd.DataFrame(sums[CAMP, name].xs(question)) for name in ("labels", "sizes"))
    apart, given = (marks[name].unstack(fill_value=0) for name in ("apart", "given"))
    within, n_within = apart.drop(ALL_CAMPS).sum(), sizes["n_pairs"].drop(ALL_CAMPS).sum()
    excess = (apart.loc[ALL_CAMPS] - within) / (sizes["n_pairs"][ALL_CAMPS] - n_within) - within / n_within
    excess = excess[excess.index >= UNLABELLED].round(9).sort_values(ascending=False, kind="stable")
    means = given.div(sizes["n_mixed"], axis=0)[sizes["n_mixed"] > 0]

    def by_camp(values: "pd.Series[float]", digits: int) -> str:
        named = zip(values.index, values, strict=True)
        return ", ".join(f"{figure(value, digits)} in {ascii_uppercase[camp]}" for camp, value in named)

    if list(excess.index) == [UNLABELLED]:
        return f" On tasks that they share, the mean rating is {by_camp(means[UNLABELLED], 2)}."
    parts = [
        f'"{labels[label]}" ({by_camp(100 * means[label], 0)})'
        for label in excess.index[excess >= limits.CAMP_LABEL_SHARE * excess.max()][
            : limits.MAX_LISTED_ERRORS
        ]
    ]
    return (
        f" They part on these labels, with the uses in 100 answers to shared tasks: {_joined(parts)}."
        if parts
        else ""
    )


def _following(sums: Sums, question: int, n_members: int, slices: Mapping[int, tuple[str, str]]) -> str:
    """The slice whose values each lie mostly in one camp. One with a value for every worker always would."""
    if (CAMP, "slices") not in sums:
        return ""
    votes = sums[CAMP, "slices"]["n"].xs(question).unstack(0, fill_value=0)
    found = []
    for name, own in votes.groupby(lambda level: slices[level][0]):
        shares = own / own.sum()
        leaders = shares.round(9).idxmax(axis=1)
        fit = min(shares[camp][leaders == camp].sum() for camp in shares)
        if fit >= limits.CAMP_SLICE_SHARE and len(own) <= n_members / limits.CAMP_MIN_WORKERS:
            values = [
                f'"{slices[level][1]}" in {camp}'
                for camp, level in zip(ascii_uppercase, list(shares.idxmax()), strict=False)
            ]
            found.append((round(fit, 9), f" They follow the slice {name}: mostly {_joined(values)}."))
    return max(found)[1] if found else " They follow none of the slices."
