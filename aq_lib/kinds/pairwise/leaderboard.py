"""A leaderboard for every question and ranker.

Answers stay in their blocks; only sums per item, pair or worker travel.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...stats.arrays import Columns, Floats, groups
from ...stats.bootstrap import Bootstrap
from ...stats.dawid_skene.cells import exact
from ...stats.sums import named_totals
from .bradley_terry import PRIOR_GAMES, connected_groups, fit, ranks_of, resampled, rivals, win_chance
from .weights import worker_weights

# Tasks are resampled in this many bundles, which gives a standard error to within about 2%.
BUNDLES = 1024
# The second round judges workers by a ranking that guessers no longer blur.
WEIGHING_ROUNDS = 2

# A question, and its judge or 0 for the people.
Board = tuple[int, int]
Answers = dict[Board, Columns]
Sums = Callable[[Board, Columns], pd.DataFrame]


def by_board(rows: pd.DataFrame) -> Answers:
    keys = ["question_key", "judge_key"]
    found = groups(rows.sort_values(keys), keys)
    return {(int(part["question_key"][0]), int(part["judge_key"][0])): part for part in found}


def leaderboards(blocks: Blocks[Answers], sizes: Mapping[int, int], bootstrap: Bootstrap) -> pd.DataFrame:
    """`sizes` gives each question's number of items.

    >>> from aq_lib.blocks import MemoryBlocks
    >>> rows = pd.DataFrame({"left_share": [1.0] * 30 + [0] * 10, "draw": range(40), "may_weigh": True})
    >>> rows = rows.assign(left_index=0, right_index=1, question_key=1, judge_key=0, worker_key=1)
    >>> leaderboards(MemoryBlocks([by_board(rows)]), {1: 2}, Bootstrap())["score"].round(2).tolist()
    [0.54, -0.54]
    """
    weights: dict[Board, pd.Series] = {}
    pairs = _summed(blocks, partial(_pair_sums, weights=weights))
    fits = {board: fit(_wins(sums, sizes[board[0]])) for board, sums in pairs.items()}
    for _ in range(WEIGHING_ROUNDS):
        weights = _weights(blocks, fits, weights)
        if not weights:
            break
        pairs = _summed(blocks, partial(_pair_sums, weights=weights))
        fits = {board: fit(_wins(sums, sizes[board[0]])) for board, sums in pairs.items()}
    scores = {board: found[0] for board, found in fits.items()}
    bundles = _summed(blocks, partial(_item_sums, key="draw", scores=scores, weights=weights))
    found = [
        _leaderboard(pairs[board], bundles[board], *fits[board], bootstrap).assign(
            question_key=board[0], judge_key=board[1], is_weighted=board in weights
        )
        for board in pairs
    ]
    return pd.concat(found or [pd.DataFrame()])


def _summed(blocks: Blocks[Answers], sums: Sums) -> dict[Board, pd.DataFrame]:
    return named_totals(
        blocks, lambda answers: ((board, sums(board, rows)) for board, rows in answers.items())
    )


def _weight_of(board: Board, rows: Columns, weights: Mapping[Board, pd.Series]) -> Floats:
    if board not in weights:
        return np.ones(len(rows["worker_key"]))
    return weights[board].reindex(rows["worker_key"]).to_numpy(float)


def _pair_sums(board: Board, rows: Columns, weights: Mapping[Board, pd.Series]) -> pd.DataFrame:
    weight = _weight_of(board, rows, weights)
    terms = {"won": weight * rows["left_share"], "lost": weight * (1 - rows["left_share"]), "n": 1}
    return pd.DataFrame(terms).groupby([rows["left_index"], rows["right_index"]]).sum()


def _matrix(sums: pd.DataFrame, column: str, shape: tuple[int, int]) -> Floats:
    matrix = np.zeros(shape)
    matrix[sums.index.get_level_values(0), sums.index.get_level_values(1)] = sums[column]
    return matrix


def _wins(pairs: pd.DataFrame, size: int) -> Floats:
    return _matrix(pairs, "won", (size, size)) + _matrix(pairs, "lost", (size, size)).T


def _item_sums(
    board: Board, rows: Columns, key: str, scores: Mapping[Board, Floats], weights: Mapping[Board, pd.Series]
) -> pd.DataFrame:
    """Per item and worker or bundle: its wins less those due, and what those answers tell of it."""
    left, right, weight = rows["left_index"], rows["right_index"], _weight_of(board, rows, weights)
    due = win_chance(scores[board][left] - scores[board][right])
    surprise, information = weight * (rows["left_share"] - due), weight * due * (1 - due)
    terms = {"surprise": np.append(surprise, -surprise), "information": np.tile(information, 2)}
    keys = rows[key] % BUNDLES if key == "draw" else rows[key]
    return pd.DataFrame(terms).groupby([np.append(left, right), np.tile(keys, 2)]).sum()


def _weights(
    blocks: Blocks[Answers], fits: Mapping[Board, tuple[Floats, Floats]], weights: Mapping[Board, pd.Series]
) -> dict[Board, pd.Series]:
    """Only of the boards whose workers clearly differ."""
    scores = {board: found[0] for board, found in fits.items()}
    shifts = {}
    for board, own in _summed(
        blocks, partial(_item_sums, key="worker_key", scores=scores, weights=weights)
    ).items():
        # How each score would move without the worker, who would otherwise vouch for themselves.
        others = fits[board][1].diagonal()[own.index.get_level_values(0)] - own["information"]
        shifts[board] = -own["surprise"] / (others + PRIOR_GAMES)

    def slope_sums(board: Board, rows: Columns) -> pd.DataFrame:
        left, right = (
            scores[board][rows[side]]
            + shifts[board].reindex(pd.MultiIndex.from_arrays([rows[side], rows["worker_key"]])).to_numpy()
            for side in ("left_index", "right_index")
        )
        due, given = (win_chance(left - right) - 0.5) * rows["may_weigh"], rows["left_share"] - 0.5
        terms = {"products": due * given, "squares": due**2, "noise": (due * (given - due)) ** 2}
        return pd.DataFrame(terms).groupby([rows["worker_key"], rows["judge_key"]]).sum()

    found = {}
    for board, sums in _summed(blocks, slope_sums).items():
        products, squares, noise = sums.to_numpy().T
        weight = exact(worker_weights(products, squares, squares * noise.sum() / max(squares.sum(), 1e-9)))
        if (weight < 1).any():
            found[board] = pd.Series(weight, sums.index.get_level_values(0))
    return found


def _leaderboard(
    pairs: pd.DataFrame, bundles: pd.DataFrame, scores: Floats, information: Floats, bootstrap: Bootstrap
) -> pd.DataFrame:
    games = _matrix(pairs, "n", information.shape)
    games += games.T
    items = np.flatnonzero(games.any(1))
    own = np.ix_(items, items)
    surprises = _matrix(bundles, "surprise", (len(scores), BUNDLES))[items]
    n_bundles = np.bincount(bundles.index.get_level_values(0))[items].astype(float)
    draws = resampled(scores[items], information[own], surprises, n_bundles, bootstrap)
    group = connected_groups(games[own] > 0)
    rows = pd.DataFrame(ranks_of(draws, group, bootstrap) | rivals(draws, group, bootstrap))
    return rows.assign(
        item_index=items,
        item_group=group,
        n=games.sum(1)[items].astype(np.int64),
        rival_index=rows["rival"].map(pd.Series(items)),
    )
