"""How each question's checked tasks were drawn, and the weights that make them stand for all."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..blocks import Blocks
from ..sampling.check_sets import BALANCED, EITHER, PER_LABEL, UNEVEN, CheckSet
from ..stats.sums import named_totals
from .runs import Runs

EXPERT, PEOPLE = "expert", "verdict"
# How an expert label is marked. A doubted one is marked as random, but its task's votes say otherwise.
UNUSED, RANDOM, DOUBTED, MARKED = range(4)
SURE_FIRST = (PER_LABEL, BALANCED, EITHER, UNEVEN)


class Design(NamedTuple):
    """`weights` go by the true label if the check is balanced, and else by the label of one judge."""

    drawn: str
    judge_key: int
    weights: Mapping[int, float]
    is_marked: bool = False


# By question and reference.
Designs = Mapping[tuple[int, str], Design]


def designs_of(blocks: Blocks[Runs], questions: Sequence[int], may_be_balanced: bool) -> Designs:
    """Of the `questions` whose answers are few."""

    def counts(runs: Runs) -> Iterator[tuple[str, pd.DataFrame]]:
        own = runs.models[runs.models["question_key"].isin(questions)]
        marks = np.select(
            [own["is_balanced"], own["is_audited"], own["is_random"]], [MARKED, RANDOM, DOUBTED]
        )
        sides: dict[str, tuple[pd.Series[float], Any, Any]] = {
            EXPERT: (own["truth_key"].where(marks != UNUSED), marks, own["weight"]),
            PEOPLE: (own["verdict_key"].mask(own["is_picked"]), RANDOM, 1),
        }
        for name, (truth, mark, weight) in sides.items():
            rows = own.assign(truth_key=truth.fillna(0).astype("int64"), mark=mark, n=own["share"])
            keys = ["question_key", "worker_key", "label_key", "truth_key", "mark"]
            yield name, rows.assign(weighed=rows["n"] * weight).groupby(keys)[["n", "weighed"]].sum()

    return {
        (int(str(question)), reference): design
        for reference, sums in named_totals(blocks, counts).items()
        for question, own in sums.reset_index().groupby("question_key")
        if (design := _design(own, may_be_balanced))
    }


def _check_set(rows: pd.DataFrame) -> CheckSet:
    """An audit's own weights may already have evened it out."""
    checked = CheckSet.of(rows.assign(n=rows["weighed"])).checked
    work = CheckSet.of(rows).work
    return CheckSet(work, checked.loc[work.index])


def _design(rows: pd.DataFrame, may_be_balanced: bool) -> Design | None:
    if not rows["truth_key"].any():
        return None
    sets = {
        int(str(key)): _check_set(own) for key, own in rows.groupby("worker_key") if own["truth_key"].any()
    }
    is_marked, is_doubted = ((rows["mark"] == mark).any() for mark in (MARKED, DOUBTED))
    found = [
        (SURE_FIRST.index(drawn), key)
        for key, own in sets.items()
        if (drawn := BALANCED if is_marked else own.drawn())
    ]
    if not found:
        return None
    drawn, key = SURE_FIRST[min(found)[0]], min(found)[1]
    if is_doubted and drawn == UNEVEN:
        return None
    if drawn == BALANCED and (is_marked or may_be_balanced):
        key = max(sets, key=lambda each: round(sets[each].mean_recall, 9))
        return Design(BALANCED, key, sets[key].truth_weights(), bool(is_marked))
    is_doubt = drawn != UNEVEN and drawn != PER_LABEL
    return Design(UNEVEN if is_doubt and not may_be_balanced else drawn, key, sets[key].label_weights())


def weighed(runs: Runs, designs: Designs) -> Runs:
    """Adds each run's `expert_weight` and `verdict_weight`, which are NaN where it is not so checked."""
    rows = runs.models
    weights = {
        EXPERT: rows["weight"].where(rows["truth_key"].notna() & (rows["is_audited"] | rows["is_balanced"])),
        PEOPLE: pd.Series(1.0, rows.index).where(rows["n_votes"] > 0),
    }
    places = rows.groupby("question_key").indices
    for (question, reference), design in designs.items():
        own = rows.iloc[places.get(question, [])]
        if design.drawn == BALANCED:
            factor = own["truth_key" if reference == EXPERT else "verdict_key"].map(design.weights)
        else:
            its = own[own["worker_key"] == design.judge_key]
            factor = own["task_key"].map(its["label_key"].map(design.weights).groupby(its["task_key"]).mean())
        is_in = own["truth_key"].notna() & (own["is_random"] | own["is_balanced"])
        base = own["weight"].where(is_in) if reference == EXPERT else weights[PEOPLE][own.index]
        weights[reference][own.index] = base * factor.astype(float).fillna(1).round(6)
    return runs._replace(models=rows.assign(**{f"{name}_weight": own for name, own in weights.items()}))
