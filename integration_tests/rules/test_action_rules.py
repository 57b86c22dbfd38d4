"""Workers' actions, as docs/decisions.md and docs/forms.md state them."""

from fnmatch import fnmatchcase
from math import nan

import pytest

from aq_lib.figures import Evidence, Peers
from aq_lib.kinds import KINDS
from aq_lib.review import actions
from aq_lib.review.actions import Decision, Reviews

REMOVE, RETRAIN, KEEP, UNSURE = "remove", "retrain", "keep", "needs_evidence"
# The median worker loses 0.125 in this one's place. Powers of two keep the edges exact.
PEERS = Peers(loss_ratio=0.25, informedness=1, estimated_accuracy=0.875, leniency=0.25)
SOUND = Evidence(
    n_judged=100,
    loss=0.125,
    usual_loss=0.5,
    loss_error=0,
    informedness=1,
    informedness_error=0,
    estimated_accuracy=0.75,
)


def decided(kind="rating", peers=PEERS, team_size=5, **changes):
    return actions.by_fit(SOUND._replace(**changes), peers, team_size, KINDS[kind])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"n_judged": 19}, UNSURE),
        ({"n_judged": 20}, KEEP),
        ({"team_size": 2, "n_known": 19}, UNSURE),
        ({"team_size": 2, "n_known": 20}, KEEP),
        ({"team_size": 3}, KEEP),
        ({"peers": PEERS._replace(informedness=0.199)}, UNSURE),
        ({"peers": PEERS._replace(informedness=nan)}, UNSURE),
        ({"peers": PEERS._replace(informedness=0.2)}, KEEP),
    ],
)
def test_an_action_needs_answers_and_a_yardstick(changes, expected):
    assert decided(**changes).action == expected


@pytest.mark.parametrize(
    ("informedness", "error", "changes", "expected"),
    [
        (0, 0, {"n_judged": 50}, REMOVE),
        (0, 0, {"n_judged": 49}, RETRAIN),
        # They may be guessing: under 0.1, or within 3 errors of 0.
        (0.099, 0, {}, REMOVE),
        (0.1, 0, {}, RETRAIN),
        (0.187, 0.0625, {}, REMOVE),
        (0.1875, 0.0625, {}, RETRAIN),
        # Under a quarter of the usual, and 3 errors below it.
        (0.249, 0.125, {}, REMOVE),
        (0.25, 0.125, {}, RETRAIN),
        (0.125, 0.125, {"peers": PEERS._replace(informedness=0.501)}, REMOVE),
        (0.25, 0.125, {"peers": PEERS._replace(informedness=0.99)}, RETRAIN),
        (0.0625, 0.3125, {}, UNSURE),
        (0.0625, 0.312, {}, REMOVE),
        # Or under half, with a loss that is 3 errors over 1.75 * 0.125 = 0.21875.
        (0.25, 0.125, {"loss": 0.407, "loss_error": 0.0625}, REMOVE),
        (0.25, 0.125, {"loss": 0.40625, "loss_error": 0.0625}, RETRAIN),
        (0.49, 0.165, {"loss": 0.5}, REMOVE),
        (0.5, 0.25, {"kind": "choice", "loss": 0.5, "n_effective": 100}, RETRAIN),
        (0.499, 0.25, {"kind": "choice", "loss": 0.5, "n_effective": 100}, REMOVE),
        (0.25, 0.125, {"loss": 0.5, "peers": PEERS._replace(informedness=0.5), "n_effective": 100}, RETRAIN),
        # A distance may be mere leniency, so it does not remove someone who may track the others.
        (0.499, 0.25, {"loss": 0.5}, RETRAIN),
        # Behind: 2.33 errors under 70% of the usual.
        (0.466, 0.1, {}, RETRAIN),
        (0.468, 0.1, {}, KEEP),
        (0.7, 0, {}, KEEP),
        (0.36, 0, {"peers": PEERS._replace(informedness=0.5)}, KEEP),
        # Kept: 2 errors above 0.
        (0.501, 0.25, {}, KEEP),
        (0.5, 0.25, {}, UNSURE),
        (0.05, 0, {"has_unusual_tasks": True}, KEEP),
        (0.05, 0, {"has_unusual_tasks": True, "loss": 0.5}, REMOVE),
        (0.05, 0, {"may_be_escalated": True}, UNSURE),
        (1, 0, {"may_be_escalated": True, "loss": 0.5}, UNSURE),
        (1, 0, {"may_be_escalated": True}, KEEP),
    ],
)
def test_informedness_decides_at_its_edges(informedness, error, changes, expected):
    assert decided(informedness=informedness, informedness_error=error, **changes).action == expected


@pytest.mark.parametrize(
    ("loss", "error", "spread", "expected"),
    [
        # Over 1.5 * 0.125 = 0.1875, and over 0.125 plus a tenth of the variance, by 2.33 errors.
        (0.1875, 0, 0.1, KEEP),
        (0.188, 0, 0.1, RETRAIN),
        (0.324, 0, 2, KEEP),
        (0.326, 0, 2, RETRAIN),
        (0.42, 0.1, 0.1, UNSURE),
        (0.421, 0.1, 0.1, RETRAIN),
        # Under 2.5 * 0.125 = 0.3125, or under 0.125 plus three tenths of the variance, by 2 errors.
        (0.1875, 0.0625, 0.1, KEEP),
        (0.188, 0.0625, 0.1, UNSURE),
        (0.324, 0.2, 2, KEEP),
        (0.326, 0.2, 2, UNSURE),
    ],
)
def test_a_graded_loss_decides_at_its_edges(loss, error, spread, expected):
    assert decided(loss=loss, loss_error=error, spread=spread).action == expected


# Wilson's interval ends at p where the share is z * sqrt(p * (1 - p) / n) from p. With a usual error rate of
# 0.125 and n = 100, that gives 0.175 + 0.0760 for retraining and 0.275 - 0.0893 for keeping.
@pytest.mark.parametrize(
    ("errors", "expected"), [(0.185, KEEP), (0.186, UNSURE), (0.250, UNSURE), (0.252, RETRAIN)]
)
def test_an_error_rate_decides_at_its_edges(errors, expected):
    assert decided("choice", loss=errors, n_effective=100).action == expected
    assert actions.by_reviews(Reviews(300, 100, 1 - errors), 0.875, 2).action == expected


@pytest.mark.parametrize(
    ("rate", "n", "usual", "n_classes", "expected"),
    [
        (1, 19, 0.9, 2, UNSURE),
        (1, 20, 0.9, 2, KEEP),
        (0.599, 50, 0.95, 2, REMOVE),
        (0.599, 49, 0.95, 2, RETRAIN),
        (0.6, 50, 0.95, 2, RETRAIN),
        (0.6, 50, 0.95, 1, RETRAIN),
        (0.349, 50, 0.95, 4, REMOVE),
        (0.351, 50, 0.95, 4, RETRAIN),
        # 1.75 * 0.2 = 0.35, and 3 errors are 0.1431.
        (0.506, 100, 0.8, 2, REMOVE),
        (0.508, 100, 0.8, 2, RETRAIN),
        # Chance is 0.5, and 2 errors are 0.1.
        (0.601, 100, 0.5, 2, KEEP),
        (0.599, 100, 0.5, 2, UNSURE),
    ],
)
def test_reviews_decide_at_their_edges(rate, n, usual, n_classes, expected):
    assert actions.by_reviews(Reviews(300, n, rate), usual, n_classes).action == expected


@pytest.mark.parametrize(("usual", "end"), [(0.9, ", where the median worker has 90%."), (nan, ".")])
def test_the_reason_from_reviews_gives_the_rates(usual, end):
    assert (
        actions.by_reviews(Reviews(40, 4, 0.75), usual, 2).reason
        == f"Reviewers accepted 75% of 40 answers{end}"
    )


def test_the_usual_worker_is_the_median_of_those_with_twenty_answers():
    team = [
        Evidence(n_judged=n, loss=x, usual_loss=2, informedness=x, estimated_accuracy=x / 2, leniency=-x)
        for n, x in [(19, 0), (20, 0.25), (20, 0.5), (99, 1)]
    ]
    assert actions.peers_of(team) == Peers(0.25, 0.5, 0.25, -0.5)
    assert actions.usual_acceptance([Reviews(99, 19, 0), Reviews(20, 20, 0.5), Reviews(30, 30, 1)]) == 0.75


@pytest.mark.parametrize(
    ("values", "n_known", "expected"),
    [([0, 0.1, 0.9], 20, 0.5), ([0, 0.1, 0.9], 19, 0.1), ([0, 0.2, 0.9], 20, 0.2), ([0, 0.05, 0.1], 20, 0.2)],
)
def test_known_truth_makes_the_better_half_the_yardstick(values, n_known, expected):
    team = [Evidence(n_judged=50, n_known=n_known, informedness=value) for value in values]
    assert actions.peers_of(team).informedness == expected


@pytest.mark.parametrize(
    ("middle", "error", "is_yardstick"),
    [(0.375, 0.126, False), (0.375, 0.125, True), (0.49, 0.2, False), (0.5, 0.2, True)],
)
def test_a_lucky_guesser_is_no_yardstick(middle, error, is_yardstick):
    """The middle worker may be guessing under three errors, and is far behind under half the better half."""
    values = [0, 0, middle, 1, 1]
    team = [Evidence(n_judged=50, n_known=20, informedness=x, informedness_error=error) for x in values]
    assert actions.peers_of(team).informedness == (middle if is_yardstick else 1)


@pytest.mark.parametrize(
    ("fit", "reviews", "expected"),
    [
        (KEEP, RETRAIN, (RETRAIN, "Fit. Reviews.")),
        (REMOVE, RETRAIN, (REMOVE, "Fit. Reviews.")),
        (KEEP, UNSURE, (KEEP, "Fit. Reviews.")),
        (UNSURE, UNSURE, (UNSURE, "Fit. Reviews.")),
        (UNSURE, KEEP, (KEEP, "Reviews.")),
        (UNSURE, None, (UNSURE, "Fit.")),
        (None, KEEP, (KEEP, "Reviews.")),
        (None, None, (UNSURE, actions.UNCHECKED)),
    ],
)
def test_the_graver_of_two_actions_stands(fit, reviews, expected):
    assert (
        actions.together(fit and Decision(fit, "Fit."), reviews and Decision(reviews, "Reviews.")) == expected
    )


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
    assert actions.varies_too_little(worker, PEERS) == expected


@pytest.mark.parametrize(
    ("low", "team_size", "expected"),
    [(0.75, 2, (0.5, 1)), (0.25, 2, (0, 1)), (0.75, 3, (0.75, 0.9)), (nan, 2, (nan, 0.9))],
)
def test_one_of_two_workers_may_have_made_all_errors_or_none(low, team_size, expected):
    assert actions.accuracy_interval(Evidence(ci_low=low, ci_high=0.9), team_size) == pytest.approx(
        expected, nan_ok=True
    )


@pytest.mark.parametrize(
    ("n", "leniency", "expected"), [(20, 1.751, True), (20, -1.251, True), (20, 1.75, False), (19, 2, False)]
)
def test_leniency_is_notable_over_half_a_standard_deviation(n, leniency, expected):
    assert PEERS.finds_lenient_or_harsh(Evidence(n_judged=n, leniency=leniency, spread=9)) == expected


@pytest.mark.parametrize(
    ("kind", "changes", "pattern"),
    [
        ("choice", {"mix_up": "Mix."}, "About 75% right on 100 answers, where the median worker has 88%."),
        ("choice", {"n_judged": 19}, "Only 19 of their answers can be checked."),
        (
            "choice",
            {"informedness": 0, "mix_up": "Mix."},
            "Cannot be told from guessing*: about 75%*88%. Mix.",
        ),
        ("choice", {"informedness": 0.5, "mix_up": "Mix."}, "About 75%*88%. Mix."),
        (
            "choice",
            {"informedness_error": 1, "has_unusual_tasks": True},
            "Too uncertain: about*unusual mix of classes.",
        ),
        ("choice", {"has_unusual_tasks": True}, "About*88%."),
        ("rating", {"loss": 0.16}, "On 100 answers* about 0.40 from * would be 0.35."),
        (
            "rating",
            {"informedness": 0.2, "peers": PEERS._replace(informedness=0.5)},
            "*their ratings move 40% as far.",
        ),
        ("rating", {"loss": 1, "leniency": 1, "informedness": 0.7}, "*They rate 0.75 higher *"),
        ("rating", {"loss": 1, "informedness": 0.4, "peers": PEERS._replace(informedness=0.5)}, "* be 0.35."),
        ("rating", {"peers": PEERS._replace(loss_ratio=nan)}, "Too uncertain. * would be 0."),
        ("rating", {"team_size": 2}, "With two workers*"),
        ("rating", {"peers": Peers()}, "*too little to judge anyone."),
        ("multi_select", {"loss": 0, "peers": PEERS._replace(loss_ratio=0)}, "* about 1 times *"),
        ("rating", {"leniency": -1}, "*They rate 1.25 lower *"),
        ("multi_select", {}, "* 1.0 times as much as the median worker would."),
        ("multi_select", {"loss": 0.5, "surplus": 0.5}, "* 4.0 times *too many options, by 0.50 a task."),
        ("multi_select", {"informedness": 0, "surplus": -0.5}, "*too few options, by 0.50 a task."),
        (
            "spans",
            {"missed_rate": 0.1, "wrong_label_rate": 0.2, "wrong_boundary_rate": 0.3},
            "*miss 10%*20% another label and 30% other ends. 0% of*",
        ),
    ],
)
def test_the_reason_gives_the_figures_behind_the_action(kind, changes, pattern):
    reason = decided(kind, **changes).reason
    assert fnmatchcase(reason, pattern), reason
