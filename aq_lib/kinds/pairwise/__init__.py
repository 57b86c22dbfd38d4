"""The kind `pairwise`: a choice between left, right and tie, from which the items are also ranked.

bradley_terry.py  scores from each pair's wins, and their intervals
weights.py        how much each worker's answers count
leaderboard.py    both in turn, for every question and ranker
sides.py          who favours the item that is shown on one side
"""

import operator
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from ...figures import Figures, Finding
from ...records import grouped
from ...settings import Asked
from ...stats.bootstrap import Bootstrap
from ...stats.intervals import z_of
from ...vocabulary.marks import UNDECLARED, Match, Use
from ...words import percent
from ..choice import Choice
from ..kind import Result, Words, Work
from .leaderboard import by_board, leaderboards
from .sides import side_biases

# How much of a win each answer is for the left item.
LEFT_SHARES = {"left": 1, "tie": 0.5, "right": 0}
SIDES = ("left_item", "right_item")


class Pairwise(Choice):
    name = "pairwise"
    keys = ("left", "right", "weighting")
    blanks = ("missing",)
    words = Words(
        refused="an answer that is not left, right, tie or an item of its pair",
        refused_advice="Translate them with answers in aq_questions, as in answers: {1: left, 2: right},",
    )

    def respell(self, uses: Mapping[str, int], asked: Asked) -> dict[str, str]:
        """The macro `meant` has done that."""
        return {}

    def mismatch(self, people: Sequence[Use], given: Sequence[Use], is_judge: bool, asked: Asked) -> None:
        """Everyone has the same three answers."""

    def match(self, found: Match, is_undeclared: bool, asked: Asked) -> Match:
        return found if found.match_text in LEFT_SHARES else found._replace(set_aside_as=UNDECLARED)

    def aggregate(self, work: Work) -> Iterator[Result]:
        yield from super().aggregate(work)
        blocks = work.comparisons(lambda rows: rows)
        yield "side_bias", side_biases(blocks, z_of(work.settings.confidence))
        named = sorted(blocks.total(_items, set[tuple[int, str]](), operator.or_))
        items = {
            question: [item for _, item in own]
            for question, own in grouped(named, lambda each: each[0]).items()
        }
        weighed = [
            each.question_key for each in work.questions if work.settings.asked(each.question).weighting
        ]
        shares = dict(zip(work.labels["label_key"], work.labels["match_text"].map(LEFT_SHARES), strict=True))
        boards = blocks.map(lambda rows: by_board(_numbered(rows, named, shares, weighed)))
        ranked = leaderboards(
            boards, {key: len(own) for key, own in items.items()}, Bootstrap.of(work.settings)
        )
        if len(ranked):
            places = zip(ranked["question_key"], ranked["item_index"], strict=True)
            ranked = ranked.assign(item=[items[question][index] for question, index in places])
            yield "rankings", ranked
            yield "open_pairs", _open_pairs(ranked, items)

    def notes(self, figures: Figures) -> Iterator[Finding]:
        n_groups = max((item.item_group for item in figures.ranking), default=0)
        n_leaders, bias = sum(item.rank_low == 1 for item in figures.ranking), figures.side_bias
        if n_groups > 1:
            yield Finding(
                "unconnected_items",
                f"The items fall into {n_groups} groups that no comparison connects, so each group is "
                "ranked on its own.",
                "Send out the comparison queue, which links them.",
            )
        elif n_leaders > 1:
            yield Finding(
                "open_ranks", f"Any of {n_leaders} items could rank first.", "Send out the comparison queue."
            )
        if bias.is_biased:
            yield Finding(
                "position_bias",
                f"People choose the {'left' if bias.value > 0 else 'right'} item more often than the other, "
                f"by {percent(abs(bias.value))[:-1]} points. They favour that side, or the better item is "
                "usually there.",
                "Show each pair in a random order.",
            )


def _ranked_rows(rows: pd.DataFrame) -> pd.DataFrame:
    named = rows.dropna(subset=list(SIDES))
    return named[named["left_item"] != named["right_item"]]


def _items(rows: pd.DataFrame) -> set[tuple[int, str]]:
    rows = _ranked_rows(rows)
    return {
        each
        for side in SIDES
        for each in rows[["question_key", side]].drop_duplicates().itertuples(False, None)
    }


def _numbered(
    rows: pd.DataFrame, named: list[tuple[int, str]], shares: Mapping[int, float], weighed: list[int]
) -> pd.DataFrame:
    """The answers as `leaderboards` takes them. `named` is sorted, and so numbers each question's items."""
    rows, index = _ranked_rows(rows), pd.MultiIndex.from_tuples(named, names=["question", "item"])
    first = np.searchsorted([question for question, _ in named], rows["question_key"])
    left, right = (
        index.get_indexer(pd.MultiIndex.from_frame(rows[["question_key", side]])) - first for side in SIDES
    )
    return rows[["question_key", "worker_key", "draw"]].assign(
        judge_key=rows["worker_key"] * rows["is_model"],
        left_index=left,
        right_index=right,
        left_share=rows["label_key"].map(shares).astype(float),
        may_weigh=rows["question_key"].isin(weighed),
    )


def _open_pairs(ranked: pd.DataFrame, items: Mapping[int, list[str]]) -> pd.DataFrame:
    """The pairs whose order is worth more of people's votes, each with that worth as its `value`."""
    wanted = ranked[(ranked["judge_key"] == 0) & ranked["rival_index"].notna()]
    ends = np.sort(wanted[["item_index", "rival_index"]].to_numpy(np.int64), axis=1)
    pairs = wanted.groupby([wanted["question_key"].to_numpy(), *ends.T])[["rival_worth", "rival_doubt"]].max()
    rows = [
        (question, items[question][one], items[question][other], worth, _reason(doubt))
        for (question, one, other), worth, doubt in pairs.itertuples()
    ]
    return pd.DataFrame(rows, columns=["question_key", "item", "other_item", "value", "reason"])


def _reason(doubt: float) -> str:
    if np.isnan(doubt):
        return "no comparison connects these two items"
    return f"the order of these two items is wrong with a chance of {percent(doubt)}"
