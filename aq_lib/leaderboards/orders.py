"""A leaderboard's intervals, the orders that it shows, and what to compare next."""

from math import erfc, nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..stats.arrays import Flags, Floats, Ints
from ..stats.intervals import normal_quantile, z_of
from ..stats.orders import critical, n_to_tell, ranks_of
from .bradley_terry import PRIOR_GAMES, SIDE_PRECISION, Games, connected_groups, fit, win_chance


class Board(NamedTuple):
    """A row per item, and what is said of the largest group."""

    items: pd.DataFrame
    # With the ends of its interval.
    reliability: tuple[float, float, float]
    n_to_tell: float
    is_side_in_the_way: bool


def _covariance(information: Floats, surprises: Floats, prior_games: float) -> Floats:
    """The imagined games could have gone either way, which keeps an item that never wins from looking
    certain.
    """
    imagined = np.append(np.full(len(information) - 1, prior_games / 4), SIDE_PRECISION)
    inverse = np.linalg.inv(information)[:-1]
    return np.asarray(inverse @ (surprises @ surprises.T + np.diag(imagined)) @ inverse.T)


def _of_gaps(covariance: Floats) -> Floats:
    return np.asarray(
        np.maximum(covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance, 1e-12)
    )


def board_of(games: Games, surprises: Floats, n_draws: Floats, n_prompts: int, confidence: float) -> Board:
    """`surprises` are the wins less those due, by item or side and by bundle of clusters."""
    group, (fitted, information) = connected_groups(games.matrix(np.ones(len(games.left))) > 0), fit(games)
    is_beside, sizes = group[:, None] == group, np.bincount(group)
    centring = np.eye(games.size) - is_beside / sizes[group]
    # The fit has already absorbed part of each surprise, and more so for an item with few clusters.
    surprises = surprises * np.sqrt(np.append(n_draws / np.maximum(n_draws - 1, 0.5), 1))[:, None]
    covariance, of_side = _covariance(information, surprises, PRIOR_GAMES), np.linalg.inv(information)[-1]
    is_sided = abs(fitted[-1]) > max(limits.SIDE_Z * of_side[-1] ** 0.5, 2 * limits.NOTABLE_POSITION_BIAS)
    score = centring @ (fitted if is_sided else fit(games._replace(side=0 * games.side))[0])[:-1]
    errors = np.sqrt(np.maximum((centring @ covariance @ centring).diagonal(), 0))
    middle, reach = centring @ fitted[:-1], critical(confidence, n_draws) * errors

    # An order is tested with more imagined games, as a share is by Agresti and Caffo.
    n_pairs = int((sizes * (sizes - 1)).sum() // 2)
    prior_games = float(normal_quantile((1 - confidence) / 2 / n_pairs)) ** 2 / 2
    drawn_in, information = fit(games, prior_games)
    variance, n_fewer = (
        _of_gaps(_covariance(information, surprises, prior_games)),
        np.minimum.outer(n_draws, n_draws),
    )
    leads = drawn_in[:-1, None] - drawn_in[:-1]
    is_ahead = (leads - critical(confidence, n_fewer, n_pairs) * np.sqrt(variance)).round(9) > 0
    is_ahead &= is_beside & (n_fewer.round(6) > limits.MIN_ORDERING_DRAWS - 1)
    ranks = pd.concat(
        pd.DataFrame(ranks_of(score[own], is_ahead[np.ix_(own, own)]), own)
        for own in (np.flatnonzero(group == number) for number in np.unique(group))
    )
    is_open = is_beside & ~is_ahead & ~is_ahead.T & ~np.eye(games.size, dtype=bool)
    ranks = ranks.sort_index()
    # Further down, only orders that are in doubt on their own are worth more answers.
    may_lead, z = ranks["rank_low"].to_numpy() == 1, z_of(confidence)
    is_wanted = np.outer(may_lead, may_lead) | ((score[:, None] - score) ** 2 < z**2 * _of_gaps(covariance))
    items = ranks.assign(
        score=score,
        ci_low=np.minimum(middle - reach, score),
        ci_high=np.maximum(middle + reach, score),
        item_group=group,
        **_rivals(score, _of_gaps(covariance), group, is_open & is_wanted),
    )
    first, *others = (item for item in np.argsort(-score.round(9), kind="stable") if group[item] == 1)
    more, is_side_in_the_way = 0.0, False
    for rival in [item for item in others if is_open[first, item]][:1]:
        pair = first, rival
        more = float(
            n_to_tell(leads[pair], np.sqrt(variance[pair]), np.array(n_prompts, float), confidence, n_pairs)
        )
        is_side_in_the_way = bool(
            2 * SIDE_PRECISION * (of_side[first] - of_side[rival]) ** 2 > _of_gaps(covariance)[pair]
        )
    largest = group == 1
    t = float(critical(confidence, np.median(n_draws[largest], keepdims=True))[0])
    return Board(
        items,
        _reliability(middle[largest], errors[largest], t),
        nan if is_side_in_the_way else more,
        is_side_in_the_way,
    )


def _reliability(scores: Floats, errors: Floats, z: float) -> tuple[float, float, float]:
    """The true scores' share of the variance of these.

    >>> np.round(_reliability(np.array([-1.0, 1.0]), np.array([0.2, 0.2]), 2), 2).tolist()
    [0.96, 0.89, 0.98]
    """
    noise, spread = float(np.mean(errors**2)), float(np.std(scores))
    spreads = spread + np.array([0, -z, z]) * (noise / (len(scores) - 1)) ** 0.5
    value, low, high = (1 - noise / np.maximum(spreads, noise**0.5) ** 2).clip(0, 1).round(12).tolist()
    return value, low, high


def _rivals(scores: Floats, variance: Floats, group: Ints, is_open: Flags) -> dict[str, Floats]:
    """For each item, the one against which another answer is worth most, unless all its orders are settled.

    The worth is the chance that their order is wrong, times the share of their gap's variance that an answer
    removes. Linking a group to the largest one is worth more than any.
    """
    lead = scores[:, None] - scores
    doubt = np.vectorize(erfc)(np.abs(lead) / np.sqrt(2 * variance)) / 2
    gain = variance * win_chance(lead) * win_chance(-lead)
    is_link = (group[:, None] > 1) & (group == 1)
    worth = np.where(is_link, 1 + 1 / (1 + np.abs(lead)), is_open * doubt * gain / (1 + gain)).round(9)
    best = np.arange(len(group)), worth.argmax(1)
    return {
        "rival": np.where(worth[best] > 0, best[1], np.nan),
        "rival_worth": worth[best],
        "rival_doubt": np.where(is_link[best], np.nan, doubt[best]),
    }
