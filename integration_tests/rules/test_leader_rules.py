"""Orders among systems and items, and the words for them."""

from math import nan

import numpy as np
import pytest
from rule_cases import codes, estimate, figures
from scipy import stats

from aq_lib.figures import Lead, Scope, Severity, Widening
from aq_lib.leaderboards.bradley_terry import Games, fit, win_chance
from aq_lib.leaderboards.orders import board_of
from aq_lib.review import gates, status
from aq_lib.review.leaders import Contestant, leaders_of, on_comparisons
from aq_lib.stats.orders import critical, n_to_tell


@pytest.mark.parametrize("n_comparisons", [1, 91, 20_000])
def test_critical_values_are_scipys(n_comparisons):
    n = np.array([3.0, 5, 13, 60, 501])
    assert critical(0.95, n, n_comparisons) == pytest.approx(
        stats.t.isf(0.025 / n_comparisons, n - 1), rel=2e-3
    )


def test_the_further_prompts_give_four_chances_in_five():
    (more,) = n_to_tell(np.array([0.5]), np.ones(1), np.array([100.0]), 0.95, 10)
    power = stats.norm.sf(stats.norm.isf(0.0025) - 0.5 * (1 + more / 100) ** 0.5)
    assert power == pytest.approx(0.8, abs=0.01)


def duel(won, lost, sides):
    """Two items, with one answer for each prompt."""
    n, outcomes = won + lost, np.array([1.0] * won + [0] * lost)
    side = np.resize(sides, n)
    games = Games(np.zeros(n, int), np.ones(n, int), side, outcomes, 1 - outcomes, 2)
    first, second, of_side = fit(games)[0]
    surprise = outcomes - win_chance(first - second + side * of_side)
    return board_of(games, np.array([surprise, -surprise, side * surprise]), np.full(2, float(n)), n, 0.95)


@pytest.mark.parametrize(("won", "lost"), [(4, 0), (7, 0), (8, 2), (15, 3), (58, 42), (62, 38), (100, 0)])
def test_an_order_is_shown_where_the_sign_test_shows_it(won, lost):
    is_shown = stats.binomtest(won, won + lost).pvalue < 0.05
    assert duel(won, lost, [0]).items["rank_high"].tolist() == [1 if is_shown else 2, 2]


def test_four_wins_of_four_leave_the_scores_open():
    items = duel(4, 0, [1, -1]).items
    assert items["ci_low"][0] < 0 < items["ci_high"][1]


def test_a_lead_on_fixed_sides_may_be_the_sides():
    fixed, swapped = duel(600, 400, [1]), duel(600, 400, [1, -1])
    assert (fixed.items["rank_high"][0], fixed.is_side_in_the_way) == (2, True)
    assert (swapped.items["rank_high"][0], swapped.is_side_in_the_way) == (1, False)


TABLE = [Contestant("b", 2, 1, 3, 0.7), Contestant("a", 1, 1, 2, 0.8), Contestant("c", 3, 2, 3, 0.1)]
CLEAR = [Contestant("a", 1, 1, 1, 0.8), Contestant("b", 2, 2, 2, 0.9)]


@pytest.mark.parametrize(
    ("lead", "table", "judge", "words"),
    [
        (
            Lead(label="ok", n_more=1200),
            TABLE,
            None,
            'a has the highest share of "ok", 80%, but is level with b. About 1,200 more',
        ),
        (Lead(n_more=nan), TABLE, None, "over 100,000 more prompts would not tell"),
        (Lead(obstacle="raters"), TABLE, None, "level with b. They had other raters"),
        (
            Lead(is_of_systems=True, is_lowest_first=True),
            CLEAR,
            None,
            "a has the lowest mean, 0.80, and is clearly ahead of b.",
        ),
        (Lead(is_of_systems=True), CLEAR, None, "a does best on the prompts that they share"),
        (Lead(is_checked=False), TABLE, "j", "by the model j, taken at its word."),
        (Lead(), TABLE, "j", "by the model j, corrected by"),
    ],
)
def test_the_answer_says_who_is_ahead_and_what_would_tell(lead, table, judge, words):
    assert words in leaders_of(lead, table, judge)


def test_one_system_has_no_rival():
    assert leaders_of(Lead(), TABLE[:1], None) is None


def test_what_stands_in_the_way_of_a_comparison_is_a_finding():
    own = figures(
        severity=Severity("a", "b", 0.4),
        lead=Lead(obstacle="prompts"),
        widenings=[Widening("topic", "votes", "ranks", 2)],
    )
    assert codes(on_comparisons(own)) == [
        "raters_differ_by_system",
        "systems_share_no_prompts",
        "possible_clusters",
    ]
    assert codes(on_comparisons(figures(lead=Lead()))) == []


@pytest.mark.parametrize(
    ("kappa", "reliability", "is_leaderboard", "expected"),
    [
        (0.1, 0.7, True, ("pass", "rank_reliability")),
        (0.4, 0, True, ("pass", "fleiss_kappa")),
        (0.1, 0.699, True, ("inconclusive", "fleiss_kappa")),
        (0.1, nan, False, ("fail", "fleiss_kappa")),
    ],
)
def test_a_leaderboard_needs_votes_that_agree_or_ranks_that_hold(
    kappa, reliability, is_leaderboard, expected
):
    scope = Scope(kind="pairwise", n_tasks=100, n_votes=300)
    known = {"fleiss_kappa": kappa, "rank_reliability": reliability, "consistency": estimate(0.5)}
    limits = gates.applied_limits([], [scope], {})[1]
    own = gates.gates_of(scope, limits, figures(scope, **known).estimates, is_leaderboard=is_leaderboard)
    assert status.decision_of(figures(scope, gates=own, **known))[:2] == expected
