"""A leaderboard for every question and ranker.

Comparisons stay in their blocks; only sums per item, pair or worker travel. Each has the `left_share` of a
win, its `side`, the `share` of an answer that it is, and the `n_items` of that answer.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..blocks import Blocks
from ..stats.arrays import Columns, Floats, groups
from ..stats.dawid_skene.cells import exact
from ..stats.orders import widening
from ..stats.sums import named_totals
from .bradley_terry import PRIOR_GAMES, Games, fit, win_chance
from .orders import Board, board_of
from .weights import worker_weights

# Clusters are summed in this many bundles, which gives a standard error to within about 2%.
BUNDLES = 1024
# The second round judges workers by a ranking that guessers no longer blur.
WEIGHING_ROUNDS = 2
# In place of an item, for the side's term.
SIDE = -1

# A question, and its judge or 0 for the people.
Ranker = tuple[int, int]
Answers = dict[Ranker, Columns]
Sums = Callable[[Ranker, Columns], pd.DataFrame]
Weights = Mapping[Ranker, pd.Series]


class Ranked(NamedTuple):
    board: Board
    # By trial of stg_aq__clusters.
    widenings: dict[int, float]


def by_ranker(rows: pd.DataFrame) -> Answers:
    keys = ["question_key", "judge_key"]
    found = groups(rows.sort_values(keys), keys)
    return {(int(part["question_key"][0]), int(part["judge_key"][0])): part for part in found}


def leaderboards(
    blocks: Blocks[Answers], sizes: Mapping[int, int], confidence: float
) -> dict[Ranker, Ranked]:
    """`sizes` gives each question's number of items."""
    weights: Weights = {}
    for number in range(WEIGHING_ROUNDS + 1):
        pairs = _summed(blocks, partial(_pair_sums, weights=weights))
        fits = {ranker: fit(_games(sums, sizes[ranker[0]])) for ranker, sums in pairs.items()}
        if number == WEIGHING_ROUNDS or not (found := _weights(blocks, fits, weights)):
            break
        weights = found
    by_item = partial(_item_sums, scores={ranker: own[0] for ranker, own in fits.items()}, weights=weights)
    bundles = _summed(blocks, partial(by_item, key="cluster_key"))
    prompts = _summed(blocks, lambda _, rows: pd.DataFrame({"n": [len(np.unique(rows["cluster_draw"]))]}))
    trials = named_totals(
        blocks,
        lambda answers: (
            ((ranker, int(key[-1])), by_item(ranker, rows, key).drop(SIDE))
            for ranker, rows in answers.items()
            for key in rows
            if key.startswith("bundle_") and key != "bundle_0" and rows[key][0] >= 0
        ),
    )
    ranked = {}
    for ranker, own in pairs.items():
        board = _board(own, bundles[ranker], int(prompts[ranker]["n"].sum()), confidence)
        wider = {
            trial: widening(bundles[ranker].drop(SIDE), sums)
            for (each, trial), sums in trials.items()
            if each == ranker
        }
        ranked[ranker] = Ranked(
            board._replace(items=board.items.assign(is_weighted=ranker in weights)), wider
        )
    return ranked


def _summed(blocks: Blocks[Answers], sums: Sums) -> dict[Ranker, pd.DataFrame]:
    return named_totals(
        blocks, lambda answers: ((ranker, sums(ranker, rows)) for ranker, rows in answers.items())
    )


def _weight_of(ranker: Ranker, rows: Columns, weights: Weights) -> Floats:
    own = weights[ranker].reindex(rows["worker_key"]).to_numpy(float) if ranker in weights else 1
    return np.asarray(own * rows["share"])


def _pair_sums(ranker: Ranker, rows: Columns, weights: Weights) -> pd.DataFrame:
    weight = _weight_of(ranker, rows, weights)
    terms = {
        "won": weight * rows["left_share"],
        "lost": weight * (1 - rows["left_share"]),
        "n": rows["share"] / (rows["n_items"] - 1),
    }
    return pd.DataFrame(terms).groupby([rows["left_index"], rows["right_index"], rows["side"]]).sum()


def _games(pairs: pd.DataFrame, size: int) -> Games:
    left, right, side = (pairs.index.get_level_values(level).to_numpy(np.int64) for level in range(3))
    return Games(left, right, side, pairs["won"].to_numpy(), pairs["lost"].to_numpy(), size)


def _item_sums(
    ranker: Ranker, rows: Columns, key: str, scores: Mapping[Ranker, Floats], weights: Weights
) -> pd.DataFrame:
    """Per item and worker or bundle: its wins less those due, and what those answers tell of it."""
    left, right, side, own = rows["left_index"], rows["right_index"], rows["side"], scores[ranker]
    weight, due = _weight_of(ranker, rows, weights), win_chance(own[left] - own[right] + side * own[SIDE])
    surprise, information = weight * (rows["left_share"] - due), weight * due * (1 - due)
    terms = {
        "residual": np.concatenate([surprise, -surprise, side * surprise]),
        "size": np.tile(information, 3),
    }
    keys = rows[key] % BUNDLES if key == "cluster_key" else rows[key]
    return (
        pd.DataFrame(terms)
        .groupby([np.concatenate([left, right, np.full(len(left), SIDE)]), np.tile(keys, 3)])
        .sum()
    )


def _weights(
    blocks: Blocks[Answers], fits: Mapping[Ranker, tuple[Floats, Floats]], weights: Weights
) -> Weights:
    """Only of the rankers whose workers clearly differ."""
    scores = {ranker: found[0] for ranker, found in fits.items()}
    shifts = {}
    for ranker, own in _summed(
        blocks, partial(_item_sums, key="worker_key", scores=scores, weights=weights)
    ).items():
        # How each score would move without the worker, who would otherwise vouch for themselves.
        others = fits[ranker][1].diagonal()[own.index.get_level_values(0)] - own["size"]
        shifts[ranker] = -own["residual"] / (others + PRIOR_GAMES)

    def slope_sums(ranker: Ranker, rows: Columns) -> pd.DataFrame:
        left, right = (
            scores[ranker][rows[side]]
            + shifts[ranker].reindex(pd.MultiIndex.from_arrays([rows[side], rows["worker_key"]])).to_numpy()
            for side in ("left_index", "right_index")
        )
        due, given = (win_chance(left - right) - 0.5) * rows["may_weigh"], rows["left_share"] - 0.5
        # The pairs of one ranking vary together, by this much if it is guessed.
        noise = (due * (given - due)) ** 2 * (rows["n_items"] + 1) / 3
        return (
            pd.DataFrame({"products": due * given, "squares": due**2, "noise": noise})
            .groupby([rows["worker_key"], rows["judge_key"]])
            .sum()
        )

    found = {}
    for ranker, sums in _summed(blocks, slope_sums).items():
        products, squares, noise = sums.to_numpy().T
        weight = exact(worker_weights(products, squares, squares * noise.sum() / max(squares.sum(), 1e-9)))
        if (weight < 1).any():
            found[ranker] = pd.Series(weight, sums.index.get_level_values(0))
    return found


def _board(pairs: pd.DataFrame, bundles: pd.DataFrame, n_prompts: int, confidence: float) -> Board:
    """Of the items that this ranker has met."""
    games = _games(pairs, 0)
    items, places = np.unique(np.append(games.left, games.right), return_inverse=True)
    left, right = np.split(places, 2)
    games = games._replace(left=left, right=right, size=len(items))
    surprises, sizes = (
        bundles[name].unstack(fill_value=0).loc[[*items, SIDE]].to_numpy() for name in ("residual", "size")
    )
    board = board_of(
        games, surprises, sizes[:-1].sum(1) ** 2 / (sizes[:-1] ** 2).sum(1), n_prompts, confidence
    )
    n = (games.matrix(pairs["n"].to_numpy()).sum(1) + 1e-6).round().astype(np.int64)
    return board._replace(
        items=board.items.assign(
            item_index=items, n=n, rival_index=board.items["rival"].map(pd.Series(items))
        )
    )
