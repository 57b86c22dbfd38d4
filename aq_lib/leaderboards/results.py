"""The rows that a kind yields of its leaderboards, and their findings."""

import operator
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from .. import limits
from ..blocks import Blocks
from ..figures import Estimate, Figures, Finding, Lead
from ..kinds.kind import Result, Work
from ..records import frame, grouped, stacked
from ..words import figure, percent
from .boards import by_ranker, leaderboards

SIDES = ("left_item", "right_item")


def ranked(
    blocks: Blocks[pd.DataFrame], work: Work, has_queue: bool, obstacles: Mapping[int, str] | None = None
) -> Iterator[Result]:
    """The blocks hold evaluated rows with their two items, and what `boards` needs to know of each."""
    named = sorted(blocks.total(_items, set[tuple[int, str]](), operator.or_))
    items = {
        question: [item for _, item in own] for question, own in grouped(named, lambda each: each[0]).items()
    }
    weighed = [each.question_key for each in work.questions if work.settings.asked(each.question).weighting]
    answers = blocks.map(lambda rows: by_ranker(_numbered(rows, named, weighed)) if len(rows) else {})
    boards = leaderboards(answers, {key: len(own) for key, own in items.items()}, work.settings.confidence)
    if not boards:
        return
    rows = stacked(
        own.board.items.assign(
            question_key=key, judge_key=judge, item=[items[key][at] for at in own.board.items["item_index"]]
        )
        for (key, judge), own in boards.items()
    )
    yield "rankings", rows
    if has_queue:
        yield "open_pairs", _open_pairs(rows, items)
    leads, reliabilities, wider = [], [], []
    # The people speak for a leaderboard, or else its first judge.
    for key, judge in (min(own) for own in grouped(boards, lambda each: each[0]).values()):
        board, widenings = boards[key, judge]
        is_in = board.items["item_group"] == 1
        obstacle = (obstacles or {}).get(key, "side" if board.is_side_in_the_way else None)
        leads.append(Lead(key, judge, None, board.n_to_tell, obstacle, not judge))
        wider += [(key, *each) for each in widenings.items()]
        if (
            not judge
            and is_in.mean() > 0.5
            and board.items["n"][is_in].median() >= limits.LEADERBOARD_ANSWERS
        ):
            n = int(board.items["n"].sum() // 2)
            reliabilities.append(Estimate(*board.reliability, n, "votes", "rank_reliability", None, key))
    yield "leads", frame(leads, Lead)
    yield "metrics", frame(reliabilities, Estimate).assign(trial=0)
    yield "rank_widenings", pd.DataFrame(wider, columns=["question_key", "trial", "value"]).dropna()


def _items(rows: pd.DataFrame) -> set[tuple[int, str]]:
    return {
        each
        for side in SIDES
        for each in rows[["question_key", side]].drop_duplicates().itertuples(False, None)
    }


def _numbered(rows: pd.DataFrame, named: list[tuple[int, str]], weighed: list[int]) -> pd.DataFrame:
    """`named` is sorted, and so numbers each question's items."""
    index = pd.MultiIndex.from_tuples(named, names=["question", "item"])
    first = np.searchsorted([question for question, _ in named], rows["question_key"])
    left, right = (
        index.get_indexer(pd.MultiIndex.from_frame(rows[["question_key", side]])) - first for side in SIDES
    )
    kept = rows.filter(regex="^(question_key|worker_key|cluster_|bundle_|left_share|side$|share|n_items)")
    return kept.assign(
        judge_key=rows["worker_key"] * rows["is_model"],
        left_index=left,
        right_index=right,
        may_weigh=rows["question_key"].isin(weighed),
    )


def first_answers(rows: pd.DataFrame) -> pd.DataFrame:
    """Of the evaluated rows. A model's runs on a task each have a `share` of one answer."""
    rows = rows[(rows["round"] == 1) & (rows["label_key"] > 0) & ~rows["is_control"]]
    return rows.assign(share=1 / rows.groupby(["task_key", "worker_key"])["round"].transform("size"))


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


def ranking_notes(figures: Figures, remedy: str) -> Iterator[Finding]:
    n_groups = max((item.item_group for item in figures.ranking), default=0)
    n_leaders = sum(item.rank_low == 1 for item in figures.ranking)
    if n_groups > 1:
        diagnosis = (
            f"The items fall into {n_groups} groups that no comparison connects, so each group is ranked on "
            "its own."
        )
        yield Finding("unconnected_items", diagnosis, f"{remedy} to link them.")
    elif n_leaders > 1:
        yield Finding(
            "open_ranks", f"Any of {n_leaders} items could rank first.", f"{remedy} to set them apart."
        )
    kappa = next((gate for gate in figures.gates if gate.gate == "fleiss_kappa" and gate.is_built_in), None)
    if figures.is_leaderboard and kappa and kappa.value < kappa.threshold:
        yield Finding(
            "close_items",
            f"Votes often split, with a kappa of {figure(kappa.value)}, as they do between close items. The "
            "ranks "
            "allow for that, but a single task's verdict is unsure.",
            "If you ship the verdicts as labels, set a limit on fleiss_kappa in aq_gates.",
        )
