"""Workers' actions, as docs/reference/judging_workers.md and docs/forms.md state them."""

from fnmatch import fnmatchcase
from math import inf, nan

import pytest
from scipy.stats import binom, norm

from aq_lib.figures import Evidence, Peers
from aq_lib.kinds import KINDS
from aq_lib.kinds.kind import OF_DISTANCES, OF_ERROR_RATES
from aq_lib.people.records import CAMP, CONTROLS, CROWD, EXPERTS, Habit, Standing
from aq_lib.review import actions, signs, witnesses
from aq_lib.review.signs import Errors
from aq_lib.review.witnesses import Case, Conduct, Crew

REMOVE, RETRAIN, KEEP, UNSURE = "remove", "retrain", "keep", "needs_evidence"
# The median worker loses 0.125 in this one's place. Powers of two keep the edges exact.
PEERS = Peers(loss_ratio=0.25, informedness=1, leniency=0.25)
SOUND = Evidence(
    n_judged=1000,
    loss=0.125,
    usual_loss=0.5,
    loss_error=0.005,
    informedness=1,
    informedness_error=0.01,
    variance_ratio=2,
    guess_gap=0.375,
    leniency=0.25,
    missed_rate=0,
    wrong_label_rate=0,
    wrong_boundary_rate=0,
)
WEAK = {"loss": 0.4, "informedness": 0.5, "guess_gap": 0.1}
GUESSING = {"loss": 0.5, "informedness": 0, "guess_gap": 0}


def fit(kind="choice", **changes):
    own = SOUND._replace(**changes)
    return own._replace(n_effective=own.n_judged) if kind == "choice" else own


def standing(against, n, n_right, usual=0.1, **more):
    loss = 1 - n_right / n
    error = (n * loss * (1 - loss) + 1) ** 0.5 / n
    found = Standing(1, against, n, n_right, n * (1 - usual), loss, usual, error, 1, usual, 0.5)
    return found._replace(**more)


def case(own=None, *standings, habit=None, **conduct):
    return Case(Conduct(**conduct), own, {each.against: each for each in standings}, habit)


def crew(first, kind="choice", size=10, others=None, **more):
    usual = others or case(fit(kind), n_reviewed=100, n_decisions=100, acceptance_rate=0.9)
    return Crew(KINDS[kind], [first, *[usual] * (size - 1)], **more)


def decided(first, **more):
    return actions.decisions(crew(first, **more))[0]


@pytest.mark.parametrize(("n_wrong", "n", "usual"), [(11, 12, 0.25), (6, 20, 0.05), (60, 200, 0.15)])
def test_the_evidence_is_the_binomial_tail_with_one_miss_forgiven(n_wrong, n, usual):
    exact = norm.isf(binom.sf(n_wrong - 2, n, usual + 0.05))
    assert Errors(n_wrong / n, n, usual, OF_ERROR_RATES).behind_z == pytest.approx(exact, abs=0.1)


@pytest.mark.parametrize(("spread", "allowed"), [(0.5, 0.1875), (2, 0.325)])
def test_a_distance_may_be_half_as_large_again_or_larger_by_a_tenth_of_the_variance(spread, allowed):
    assert Errors(1, 1, 0.125, OF_DISTANCES, spread=spread).allowed == pytest.approx(allowed)


# Wilson's interval ends at p where the share is z * sqrt(p * (1 - p) / n) from p: 0.275 - 0.0893.
@pytest.mark.parametrize(("loss", "expected"), [(0.185, True), (0.186, False)])
def test_a_sound_worker_is_at_most_fifteen_points_behind(loss, expected):
    assert Errors(loss, 100, 0.125, OF_ERROR_RATES).are_not_far_more == expected


@pytest.mark.parametrize("usual", [0, 0.08, 0.25])
@pytest.mark.parametrize("size", [4, 60])
def test_one_right_in_twelve_is_enough_and_eight_are_not(usual, size):
    def by_experts(n_right):
        return decided(case(None, standing(EXPERTS, 12, n_right, usual, guess_loss=0.9)), size=size).action

    def by_reviewers(n_right):
        others = case(n_reviewed=12, n_decisions=12, acceptance_rate=1 - usual)
        own = case(n_reviewed=12, n_decisions=12, acceptance_rate=n_right / 12)
        return decided(own, size=size, others=others).action

    assert [by_experts(1), by_experts(8)] == [REMOVE, UNSURE]
    assert by_reviewers(1) in (REMOVE, RETRAIN)
    assert by_reviewers(8) == UNSURE


def test_a_larger_team_needs_a_clearer_case_unless_many_are_behind():
    """The binomial tail of 12 misses in 40, at a chance of 0.15, is 0.012."""
    behind = case(None, standing(EXPERTS, 40, 27))
    assert [decided(behind, size=size).action for size in (3, 6)] == [RETRAIN, UNSURE]
    assert decided(behind, size=50, others=behind).action == RETRAIN


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, KEEP),
        ({"informedness": 0.099}, REMOVE),
        ({"informedness": 0.1}, RETRAIN),
        ({"informedness": -0.099}, REMOVE),
        ({"informedness": -0.1}, RETRAIN),
        ({"informedness": 0.249, "informedness_error": 0.1}, REMOVE),
        ({"informedness": 0.25, "informedness_error": 0.1}, RETRAIN),
        ({"informedness": 0.65}, RETRAIN),
        ({"informedness": 0.68}, KEEP),
        ({"informedness": 0, "informedness_error": 0.34}, UNSURE),
        ({"informedness": 0.49, "informedness_error": 0.3, "loss": 0.5, "guess_gap": 0}, REMOVE),
        ({"informedness": 0.5, "informedness_error": 0.3, "loss": 0.5, "guess_gap": 0}, RETRAIN),
        # Under four fifths of the way from the usual errors to a guesser's.
        ({"informedness": 0.49, "informedness_error": 0.3, "loss": 0.42, "guess_gap": 0.08}, RETRAIN),
        ({"informedness": 0.05, "has_unusual_tasks": True}, KEEP),
        (GUESSING | {"has_unusual_tasks": True}, REMOVE),
        (GUESSING | {"may_be_escalated": True}, UNSURE),
        ({"may_be_escalated": True}, KEEP),
    ],
)
def test_the_fit_decides_at_its_edges(changes, expected):
    assert decided(case(fit(**changes))).action == expected


def test_a_distance_may_be_mere_leniency_and_so_removes_nobody_who_may_track_the_others():
    own = fit("rating", informedness=0.49, informedness_error=0.3, loss=0.5, guess_gap=0)
    assert decided(case(own), kind="rating").action == RETRAIN


def test_the_fit_needs_a_yardstick():
    assert [decided(case(fit(n_known=n, **WEAK)), size=2).action for n in (19, 20)] == [UNSURE, RETRAIN]
    found = [decided(case(fit(**GUESSING)), others=case(fit(informedness=x))).action for x in (0.199, 0.2)]
    assert found == [UNSURE, REMOVE]


DIFFERS = standing(CROWD, 1000, 600, 0.2)


@pytest.mark.parametrize(
    ("standings", "expected"),
    [
        ([DIFFERS], RETRAIN),
        # A gap of 0.2 gives n checks an error of sqrt(0.3 / n), which must be under 0.3 / 1.645.
        ([DIFFERS, standing(EXPERTS, 12, 12)], KEEP),
        ([DIFFERS, standing(EXPERTS, 9, 9)], RETRAIN),
        ([DIFFERS, standing(EXPERTS, 200, 171)], KEEP),
        ([DIFFERS, standing(EXPERTS, 200, 169)], RETRAIN),
        ([DIFFERS, standing(CONTROLS, 100, 95)], UNSURE),
        ([standing(CROWD, 1000, 600, 0.34, has_harder_tasks=True)], UNSURE),
        ([standing(CROWD, 1000, 600, 0.33, has_harder_tasks=True)], RETRAIN),
        ([standing(CROWD, 1000, 600, 0.38)], RETRAIN),
        ([standing(CROWD, 1000, 600, 0.39)], UNSURE),
        # The others miss the controls more often than they disagree.
        ([DIFFERS, standing(CONTROLS, 100, 95, 0.21)], KEEP),
        # One colleague a task hides how hard the tasks are, and the experts show it.
        ([DIFFERS, standing(EXPERTS, 200, 130, 0.35, team_loss=0.1, has_harder_tasks=True)], KEEP),
        ([standing(EXPERTS, 100, 65, is_unmatched=True)], UNSURE),
        ([standing(EXPERTS, 100, 65)], RETRAIN),
        ([DIFFERS, standing(CAMP, 500, 440, camp="B")], KEEP),
        ([DIFFERS, standing(CAMP, 500, 440)], UNSURE),
        ([DIFFERS, standing(CAMP, 500, 350, camp="B")], RETRAIN),
        ([DIFFERS, standing(CAMP, 500, 440, camp="B"), standing(EXPERTS, 100, 65)], RETRAIN),
    ],
)
def test_a_case_from_the_crowd_must_hold_against_the_truth_like_tasks_and_camps(standings, expected):
    assert decided(case(fit(**WEAK), *standings)).action == expected


def test_among_camps_a_worker_is_behind_if_far_from_each_and_from_the_team():
    far = standing(CAMP, 500, 350)
    found = [decided(case(fit(), standing(CROWD, 1000, n, 0.2), far)).action for n in (600, 800)]
    assert found == [RETRAIN, UNSURE]


def test_a_swap_is_not_laid_on_someone_who_differs_no_more_than_their_colleagues():
    assert (
        decided(case(fit(), standing(CROWD, 120, 50, 0.63), habit=Habit(1, "", reversal_z=9))).action == KEEP
    )


def test_controls_do_not_clear_a_guesser_and_experts_do():
    found = [
        decided(case(fit(**GUESSING), DIFFERS, standing(each, 100, 95))).action
        for each in (CONTROLS, EXPERTS)
    ]
    assert found == [REMOVE, KEEP]


@pytest.mark.parametrize(("n_right", "expected"), [(40, True), (33, False), (20, False)])
def test_a_minority_is_right_if_it_is_clearly_nearer_to_the_experts(n_right, expected):
    own = case(fit(**WEAK), DIFFERS, standing(EXPERTS, 40, n_right, 0.2))
    assert actions.right_against_the_rest(crew(own)) == [expected, *[False] * 9]


SWAP, CONSTANT = Habit(1, "Swap.", reversal_z=9), Habit(1, "Constant.", is_constant=True)
IN_CAMP = standing(CAMP, 500, 440, camp="B")


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (case(fit(**WEAK), DIFFERS, standing(EXPERTS, 100, 50)), KEEP),
        (case(fit(**GUESSING), DIFFERS), REMOVE),
        # A correlation of 0.064 on 1,000 answers is two standard errors.
        (case(fit(**GUESSING | {"informedness": 0.064, "variance_ratio": 1}), DIFFERS), KEEP),
        (case(fit(**GUESSING | {"informedness": 0.063, "variance_ratio": 1}), DIFFERS), REMOVE),
        (case(fit(**GUESSING), DIFFERS, IN_CAMP, habit=SWAP), KEEP),
        (case(fit(**GUESSING), DIFFERS, habit=SWAP), RETRAIN),
        (case(fit(), standing(CONTROLS, 100, 70)), RETRAIN),
        (case(fit(), is_too_fast=True, n_timed=50, seconds_per_task=1), RETRAIN),
        (case(fit(), own_n_answers=40, own_accuracy=0.5), RETRAIN),
        (case(fit(), own_n_answers=40, own_accuracy=0.85), KEEP),
    ],
)
def test_where_people_may_differ_only_carelessness_counts(own, expected):
    others = case(fit(), own_n_answers=40, own_accuracy=0.9, seconds_per_task=10)
    assert decided(own, others=others, is_subjective=True).action == expected


@pytest.mark.parametrize(
    ("rate", "n_classes", "expected"),
    [
        (0.9, 2, KEEP),
        (0.55, 2, REMOVE),
        (0.6, 2, RETRAIN),
        (0.34, 4, REMOVE),
        (0.351, 4, RETRAIN),
        (0.8, 2, UNSURE),
    ],
)
def test_reviews_decide_at_their_edges(rate, n_classes, expected):
    own = case(n_reviewed=300, n_decisions=100, acceptance_rate=rate)
    assert decided(own, n_classes=n_classes).action == expected


def test_the_graver_witness_stands_and_a_doubt_gives_way_to_a_sound_one():
    def found(own, rate):
        return decided(case(own, n_reviewed=100, n_decisions=100, acceptance_rate=rate)).action

    assert [found(fit(), 0.65), found(fit(**GUESSING), 0.95), found(fit(n_judged=3), 0.95)] == [
        RETRAIN,
        REMOVE,
        KEEP,
    ]
    assert decided(case()) == (UNSURE, actions.UNCHECKED)


def test_the_usual_worker_is_the_median_of_those_with_enough_answers():
    team = [
        Evidence(n_judged=n, loss=x, usual_loss=2, informedness=x, leniency=-x)
        for n, x in [(19, 0), (19, 0), (20, 0.25), (20, 0.25), (20, 0.5), (99, 1), (99, 1)]
    ]
    assert signs.peers_of(team) == Peers(0.25, 0.5, -0.5)
    assert witnesses.usual_rate([(0, 19), *[(0.5, 20)] * 3, *[(1, 30)] * 2]) == 0.5
    assert witnesses.usual_rate([(1, 10), (1, 10), (0.7, 10), (nan, 0)]) == pytest.approx(0.9)


def test_a_witness_without_figures_accuses_nobody():
    assert Errors(0.5, 10, nan, OF_ERROR_RATES).behind_z == -inf


@pytest.mark.parametrize(
    ("values", "n_known", "expected"),
    [([0, 0.1, 0.9], 20, 0.5), ([0, 0.1, 0.9], 19, 0.1), ([0, 0.2, 0.9], 20, 0.2), ([0, 0.05, 0.1], 20, 0.2)],
)
def test_known_truth_makes_the_better_half_the_yardstick(values, n_known, expected):
    team = [Evidence(n_judged=50, n_known=n_known, informedness=value) for value in values]
    assert signs.peers_of(team).informedness == expected


@pytest.mark.parametrize(
    ("middle", "error", "is_yardstick"),
    [(0.375, 0.126, False), (0.375, 0.125, True), (0.49, 0.2, False), (0.5, 0.2, True)],
)
def test_a_lucky_guesser_is_no_yardstick(middle, error, is_yardstick):
    """The middle worker may be guessing under three errors, and is far behind under half the better half."""
    values = [0, 0, middle, 1, 1]
    team = [Evidence(n_judged=50, n_known=20, informedness=x, informedness_error=error) for x in values]
    assert signs.peers_of(team).informedness == (middle if is_yardstick else 1)


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ([REMOVE, REMOVE, KEEP], REMOVE),
        ([REMOVE, KEEP], RETRAIN),
        ([REMOVE] * 11 + [KEEP] * 10, REMOVE),
        ([REMOVE, UNSURE, UNSURE], REMOVE),
        ([RETRAIN, KEEP], RETRAIN),
        ([KEEP, UNSURE], KEEP),
        ([UNSURE], UNSURE),
    ],
)
def test_a_form_removes_on_more_than_half_of_the_judged_questions(own, expected):
    assert actions.over_form(own) == expected


@pytest.mark.parametrize(
    ("action", "n_checked", "n_answers", "expected"),
    [(UNSURE, 0, 20, 20), (UNSURE, 0, 19, 0), (UNSURE, 9, 99, 11), (UNSURE, 11, 99, 10), (KEEP, 0, 99, 0)],
)
def test_ten_to_twenty_reviews_are_asked_for(action, n_checked, n_answers, expected):
    assert actions.reviews_wanted(action, n_checked, n_answers) == expected


@pytest.mark.parametrize(
    ("n", "variance", "error", "expected"),
    [(20, 0.1, 0.499, True), (19, 0.1, 0.499, False), (20, 0.101, 0.499, False), (20, 0.1, 0.5, False)],
)
def test_graded_answers_can_vary_too_little(n, variance, error, expected):
    worker = Evidence(n_judged=n, variance_ratio=variance, informedness_error=error)
    assert signs.varies_too_little(worker, PEERS) == expected


@pytest.mark.parametrize(
    ("low", "team_size", "expected"),
    [(0.75, 2, (0.5, 1)), (0.25, 2, (0, 1)), (0.75, 3, (0.75, 0.9)), (nan, 2, (nan, 0.9))],
)
def test_one_of_two_workers_may_have_made_all_errors_or_none(low, team_size, expected):
    assert signs.accuracy_interval(Evidence(ci_low=low, ci_high=0.9), team_size) == pytest.approx(
        expected, nan_ok=True
    )


@pytest.mark.parametrize(
    ("n", "leniency", "expected"), [(20, 1.751, True), (20, -1.251, True), (20, 1.75, False), (19, 2, False)]
)
def test_leniency_is_notable_over_half_a_standard_deviation(n, leniency, expected):
    assert PEERS.finds_lenient_or_harsh(Evidence(n_judged=n, leniency=leniency, spread=9)) == expected


@pytest.mark.parametrize(
    ("kind", "own", "pattern"),
    [
        (
            "choice",
            case(None, standing(EXPERTS, 41, 3, guess_loss=0.95)),
            "*guessing. They match the expert's label on 3 of 41 checked tasks, where others on such "
            "tasks do on about 37.",
        ),
        (
            "choice",
            case(fit(**WEAK), DIFFERS, habit=Habit(1, "Mix.")),
            "They agree*600 of 1000*about 800. Mix.",
        ),
        ("choice", case(fit(), DIFFERS, habit=Habit(1, "Mix.")), "They agree*about 800."),
        ("choice", case(fit(**GUESSING), DIFFERS, habit=SWAP), "Swap. They agree*about 800."),
        ("choice", case(fit(**GUESSING), DIFFERS, habit=CONSTANT), "Constant. They agree*about 800."),
        (
            "choice",
            case(None, standing(EXPERTS, 9, 1, is_unmatched=True)),
            "*1 of 9 checked tasks. Nobody else*",
        ),
        (
            "choice",
            case(n_reviewed=40, n_decisions=4, acceptance_rate=0.75),
            "*accepted 30 of 40 answers*90%.",
        ),
        (
            "rating",
            case(fit("rating", loss=0.16), DIFFERS),
            "They come near*600 of 1000*about 0.40 from*0.35. *",
        ),
        ("rating", case(fit("rating", informedness=0.4)), "*their ratings move 40% as far."),
        ("rating", case(fit("rating", loss=1, leniency=1)), "*They rate 0.75 higher *"),
        ("rating", case(fit("rating", leniency=-1)), "*They rate 1.25 lower *"),
        (
            "multi_select",
            case(fit("set", loss=0.5, surplus=0.5)),
            "* 4.0 times *too many options, by 0.50 a task.",
        ),
        ("multi_select", case(fit("set", informedness=0, surplus=-0.5)), "*too few options, by 0.50 a task."),
        (
            "spans",
            case(fit("spans", missed_rate=0.1, wrong_label_rate=0.2, wrong_boundary_rate=0.3)),
            "*miss 10%*20% another label and 30% other ends. 0% of*",
        ),
    ],
)
def test_the_reason_gives_the_counts_and_what_they_were_compared_with(kind, own, pattern):
    reason = decided(own, kind=kind).reason
    assert fnmatchcase(reason, pattern), reason


@pytest.mark.parametrize(
    ("informedness", "n", "is_reversed"), [(-0.3, 101, True), (-0.29, 999, False), (-0.3, 100, False)]
)
def test_a_scale_is_reversed_if_the_ratings_clearly_run_against_the_others(informedness, n, is_reversed):
    worker = Evidence(n_judged=n, informedness=informedness, variance_ratio=1)
    assert bool(KINDS["rating"].habit(worker)) == is_reversed


def test_answers_that_are_clearly_worse_than_guessing_are_no_guessing():
    assert [decided(case(None, standing(EXPERTS, 100, n))).action for n in (35, 33)] == [REMOVE, RETRAIN]


def test_only_far_harder_tasks_excuse_guessing():
    hard = standing(CROWD, 300, 200, 0.33, has_harder_tasks=True)
    found = [
        decided(case(fit(**GUESSING), hard._replace(has_far_harder_tasks=each))) for each in (False, True)
    ]
    assert [each.action for each in found] == [REMOVE, UNSURE]


@pytest.mark.parametrize(("n_right", "expected"), [(80, KEEP), (79, RETRAIN)])
def test_experts_do_not_clear_someone_who_matches_them_clearly_less_often(n_right, expected):
    checks = standing(EXPERTS, 100, 90)._replace(n_right=n_right)
    assert decided(case(fit(**WEAK), DIFFERS, checks)).action == expected


@pytest.mark.parametrize(("are_suspect", "expected"), [(False, RETRAIN), (True, UNSURE)])
def test_suspect_controls_name_nobody(are_suspect, expected):
    assert (
        decided(case(fit(), standing(CONTROLS, 200, 140)), has_suspect_controls=are_suspect).action
        == expected
    )


@pytest.mark.parametrize(("n_right", "expected"), [(96, RETRAIN), (94, REMOVE)])
def test_whoever_follows_the_team_closely_is_no_guesser(n_right, expected):
    assert (
        decided(case(fit(), standing(CONTROLS, 200, 100), standing(CROWD, 100, n_right))).action == expected
    )
