"""What a worker does wrong, where that has a name: one constant answer, swapped labels, or a mix-up."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from .. import limits
from ..records import grouped
from ..stats.arrays import Ints, Runs
from ..stats.intervals import normal_quantile, wilson
from ..stats.sums import tallied
from ..stats.surprise import z_above
from ..words import figure, percent
from .records import Habit
from .seen import NOWHERE, UNLABELLED, Seen, pairs_in
from .standing import ANY, Named, Sums, chance_loss


def mix_up_sums(seen: Seen) -> Named:
    """Where one label was given in the place of one other."""
    net = seen.given.of(~seen.is_right).less(seen.reference.of(~seen.is_right))
    net = net.where(net.label > UNLABELLED)
    places = Runs(net.owner, net.place)
    first = places.starts[places.sizes == 2]
    first = first[net.value[first] * net.value[first + 1] < 0]
    given, due = (net.label[first + (sign * net.value[first] < 0)] for sign in (1, -1))
    keys = {"worker_key": seen.worker[net.owner[first]], "label": due, "given": given}
    yield (ANY, "mix_ups"), tallied(keys, n=np.ones(len(first)))
    # Where both of two options are due, a swap does not show.
    due_marks = seen.reference.where(seen.reference.place == NOWHERE)
    for one, other in pairs_in(due_marks.owner):
        low, high = np.sort([due_marks.label[one], due_marks.label[other]], axis=0)
        yield (ANY, "both_due"), tallied({"label": low, "given": high}, n_both=np.ones(len(one)))


def habits(sums: Sums, question_of: Ints, labels: Mapping[int, str]) -> list[Habit]:
    """A worker has at most one. The later of these says more."""
    cells = _mix_up_cells(sums, question_of)
    found = [*_mix_ups(cells, labels), *_swaps(cells, labels), *_constant_answers(sums, labels)]
    return list({each.worker_key: each for each in found}.values())


def _mix_up_cells(sums: Sums, question_of: Ints) -> pd.DataFrame:
    due = sums[ANY, "reference"]["total"].rename("n_due").reset_index().query(f"label > {UNLABELLED}")
    team, own = due.groupby("label")["n_due"].sum(), due.groupby("worker_key")["n_due"].sum()
    n_labels = due["label"].groupby(question_of[due["worker_key"]]).nunique()
    cells = sums[ANY, "mix_ups"].reset_index().merge(due)
    both = sums[ANY, "both_due"]["n_both"] if (ANY, "both_due") in sums else pd.Series(dtype=float)
    pairs = pd.MultiIndex.from_arrays(list(np.sort(cells[["label", "given"]].to_numpy(), axis=1).T))
    n_both = both.reindex(pairs, fill_value=0).to_numpy()
    cells["n_alone"] = np.maximum(
        (cells["n_due"] * (1 - n_both / cells["label"].map(team))).round(), cells["n"]
    )

    def total(*keys: str) -> "pd.Series[float]":
        return cells.groupby(list(keys))["n"].transform("sum")

    n_others, own_misses = total("label", "given") - cells["n"], total("worker_key", "label")
    k = np.maximum(n_labels.reindex(question_of[cells["worker_key"]]).to_numpy(), 2)
    n_elsewhere = cells["worker_key"].map(own) - cells["n_due"]
    careless = wilson((total("worker_key") - own_misses) / n_elsewhere, n_elsewhere, 1)
    others_rate = n_others / (cells["label"].map(team) - cells["n_due"])
    # Someone who errs more on everything makes every mix-up more often, and most often the usual ones.
    drawn_here = np.fmax(n_others / (total("label") - own_misses), 1 / (k - 1))
    return cells.assign(
        others_rate=others_rate,
        z=z_above(cells["n"] - 0.5, cells["n_due"], np.fmax(others_rate, careless * drawn_here)),
        least_z=normal_quantile(limits.MIX_UP_FALSE_RATE / (k * (k - 1))),
    )


def _mix_ups(cells: pd.DataFrame, labels: Mapping[int, str]) -> Iterator[Habit]:
    clear = cells[(cells["z"] > cells["least_z"]) & cells["others_rate"].notna()].sort_values(
        "n", kind="stable"
    )
    for each in clear.to_dict("records"):
        yield Habit(
            each["worker_key"],
            f'They answer "{labels[each["given"]]}" on {each["n"]:.0f} of {each["n_due"]:.0f} cases of '
            f'"{labels[each["label"]]}", where the others do on {percent(each["others_rate"])}.',
        )


def _swaps(cells: pd.DataFrame, labels: Mapping[int, str]) -> Iterator[Habit]:
    """A guesser gives each of two labels for the other half of the time at most."""
    often = cells[cells["n"] > limits.SWAP_MIN_SHARE * cells["n_alone"]]
    back = often.rename(columns={"label": "given", "given": "label"})
    both = often.merge(back, on=["worker_key", "label", "given"]).query("label < given")
    n, n_due = both["n_x"] + both["n_y"], both["n_alone_x"] + both["n_alone_y"]
    both = both.assign(n=n, n_due=n_due, z=z_above(n - 0.5, n_due, 0.5)).query(f"z >= {limits.REVERSAL_Z}")
    for each in both.sort_values("n", kind="stable").to_dict("records"):
        yield Habit(
            each["worker_key"],
            f'They seem to have "{labels[each["label"]]}" and "{labels[each["given"]]}" swapped or reversed: '
            f"they give one for the other in {each['n']:.0f} of {each['n_due']:.0f} cases.",
            reversal_z=each["z"],
        )


def _constant_answers(sums: Sums, labels: Mapping[int, str]) -> Iterator[Habit]:
    n = sums[ANY, "squares"]["n"]
    own, due = (chance_loss(sums, ANY, side, side) for side in ("given", "reference"))
    is_constant = (own <= limits.SINGLE_ANSWER_MAX_VARIANCE * due) & (n * due >= limits.SINGLE_ANSWER_MIN_DUE)
    totals = sums[ANY, "given"].reset_index()
    theirs = totals[totals["worker_key"].isin(n.index[is_constant])].to_dict("records")
    by_worker = grouped(theirs, lambda each: each["worker_key"])
    for worker, size in zip(n.index[is_constant], n[is_constant], strict=True):
        usual = [
            f"about {figure(each['total'] / size, 1)} on nearly all of {size:.0f}"
            if each["label"] == UNLABELLED
            else f'"{labels[each["label"]]}" on {each["total"]:.0f} of {size:.0f}'
            for each in by_worker[worker]
            if each["label"] == UNLABELLED or (each["label"] in labels and each["total"] > size / 2)
        ]
        said = " and ".join(usual) or f"nothing on nearly all of {size:.0f}"
        yield Habit(worker, f"They give one constant answer: {said} tasks.", is_constant=True)
