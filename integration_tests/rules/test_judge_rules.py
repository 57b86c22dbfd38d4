"""Models as judges, as docs/judges.md states it, and the statistics that rules share."""

from math import hypot, isnan, nan, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

from aq_lib.figures import Estimate
from aq_lib.review import judges
from aq_lib.review.judges import JudgeClass, JudgeScores
from aq_lib.sampling.check_sets import CheckSet
from aq_lib.stats import class_mix, intervals
from aq_lib.stats.judge_scores import cohen_kappa, judge_scores

GOOD = JudgeScores(n=100, accuracy=0.9, cohen_kappa=0.8, cohen_kappa_ci_low=0.7, cohen_kappa_ci_high=0.9)
PAIRED = {"n_paired": 20, "lead": 0, "lead_margin": 0.05}
SCALE = {"spearman": 0.8, "spearman_ci_low": 0.7, "spearman_ci_high": 0.9, "leniency": 0, "spread": 2}
NEAR = {"floor": 0.5, "good_accuracy": 0.9}


def skill(low, high):
    return {"cohen_kappa_ci_low": low, "cohen_kappa_ci_high": high}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"n": 19}, "unclear"),
        ({"n": 20}, "yes"),
        (skill(0.6, 0.9), "yes"),
        (skill(0.599, 0.9), "unclear"),
        (skill(0.3, 0.6), "unclear"),
        (skill(0.3, 0.599), "no"),
        (skill(0.1, 0.2) | {"reference": "verdict"}, "unclear"),
        (skill(0.1, 0.199) | {"reference": "verdict"}, "no"),
        (skill(0.2, 0.3) | PAIRED, "yes"),
        (skill(0.199, 0.3) | PAIRED, "unclear"),
        (skill(0.2, 0.3) | PAIRED | {"n_paired": 19}, "no"),
        (PAIRED | {"lead": -0.05}, "yes"),
        (PAIRED | {"lead": -0.051}, "unclear"),
        (PAIRED | {"lead": -0.2, "lead_margin": 0.1}, "unclear"),
        (PAIRED | {"lead": -0.201, "lead_margin": 0.1}, "no"),
        (SCALE | skill(0, 0.1), "yes"),
        (SCALE | {"leniency": 1}, "yes"),
        (SCALE | {"leniency": 1.1, "leniency_ci_low": 1}, "unclear"),
        (SCALE | {"leniency": -1.1, "leniency_ci_high": -1}, "unclear"),
        (SCALE | {"leniency": 1.1, "leniency_ci_low": 1.001}, "no"),
        (SCALE | {"leniency": -1.1, "leniency_ci_high": -1.001}, "no"),
        # A correlation does not see a judge that squeezes the scale.
        (SCALE | {"concordance_ci_low": 0.599}, "unclear"),
        (SCALE | {"concordance_ci_high": 0.599}, "no"),
        ({"coverage": 0.95}, "yes"),
        ({"coverage": 0.949, "most_answered": 0.9}, "unclear"),
        ({"coverage": 0.85, "most_answered": 0.899}, "no"),
        ({"coverage": 0.6, "most_answered": 1, "n_asked": 60, "n_due": 100}, "unclear"),
        ({"drawn": "per_label"}, "yes"),
        ({"drawn": "balanced"}, "unclear"),
        ({"drawn": "balanced", "is_marked": True}, "yes"),
        (NEAR | {"accuracy_ci_low": 0.9, "accuracy_ci_high": 0.95}, "yes"),
        (NEAR | {"accuracy_ci_low": 0.899, "accuracy_ci_high": 0.9}, "unclear"),
        (NEAR | {"accuracy_ci_low": 0.8, "accuracy_ci_high": 0.899}, "no"),
        # A constant rating has no skill, unless the reference is constant too.
        ({"leniency": 0, "spread": 0.5}, "no"),
        ({"leniency": 0, "spread": 0}, "unclear"),
    ],
)
def test_a_model_stands_in_when_its_skill_is_clear(changes, expected):
    assert judges.stand_in(GOOD._replace(**changes), 0.1)[0] == expected


@pytest.mark.parametrize(("leniency", "words"), [(0.75, "0.75 higher"), (-0.75, "0.75 lower")])
def test_a_lenient_model_is_told_by_how_much(leniency, words):
    judge = GOOD._replace(**SCALE)._replace(
        spread=1, leniency=leniency, leniency_ci_low=leniency, leniency_ci_high=leniency
    )
    assert words in judges.stand_in(judge, 0.1)[1]


@pytest.mark.parametrize(
    ("sizes", "main"),
    [
        ((20, 99, 99), "expert"),
        ((19, 20, 99), "verdict"),
        ((19, 19, 20), "single_vote"),
        ((5, 9, 7), "verdict"),
    ],
)
def test_the_main_reference_is_the_best_with_twenty_tasks(sizes, main):
    references = [
        GOOD._replace(reference=name, n=n)
        for name, n in zip(("expert", "verdict", "single_vote"), sizes, strict=True)
    ]
    found = list(judges.judged(references, 0.1, {}))
    assert [each.reference for each in found if each.is_main] == [main]
    assert [each.can_stand_in for each in found] == ["yes" if n >= 20 else "unclear" for n in sizes]
    assert all(each.stand_in_reason for each in found)


@pytest.mark.parametrize(("n_models", "low"), [(2, 0.5), (3, -1)])
def test_a_limit_on_judges_sees_the_worst_and_one_unscored_may_be_as_bad_as_can_be(n_models, low):
    other = GOOD._replace(n=30, cohen_kappa=0.75, **skill(0.5, 0.95))
    assert list(judges.worst_judge(4, [GOOD, other, JudgeScores()][:n_models])) == [
        Estimate(0.9, 0, 1, 30, "worst_judge", "accuracy", None, 4),
        Estimate(0.75, low, 0.9, 30, "worst_judge", "cohen_kappa", None, 4),
    ]


def tasks(reference, model, human, n, is_scale=False):
    """Cells with one person's answer each, or NaN. That answer is the verdict too."""
    reference, model, human = (np.array(each, float) for each in (reference, model, human))
    scale = 1 if is_scale else nan
    return {
        "n": np.array(n, float),
        "reference_key": reference,
        "model_key": model,
        "verdict_key": human,
        "model_score": (model == reference) * 1.0,
        "human_score": np.where(np.isnan(human), nan, human == reference),
        "reference_value": scale * reference,
        "model_value": scale * model,
        "human_value": scale * human,
        "human_product": scale * human * reference,
        "human_square": scale * human**2,
        "reference_square": scale * reference**2,
    }


CELLS = (
    [1, 1, 2, 2, 4, 4, 4],
    [1, 2, 2, 4, 4, 1, 4],
    [1, 1, 4, 2, 4, 4, 2],
    [4000, 900, 2000, 700, 1500, 300, 600],
)
REFERENCE, MODEL, HUMAN = (np.repeat(values, CELLS[3]) for values in CELLS[:3])


def ends(found, prefix):
    return found[f"{prefix}ci_low"], found[f"{prefix}ci_high"]


def test_scores_on_a_choice_match_statsmodels_and_scipy():
    found = judge_scores(tasks(*CELLS), 1.96)
    kappa = cohens_kappa(pd.crosstab(REFERENCE, MODEL).to_numpy())
    paired = stats.ttest_rel((MODEL == REFERENCE) * 1, (HUMAN == REFERENCE) * 1).confidence_interval()
    expected = {
        "n": 10_000,
        "n_paired": 10_000,
        "accuracy": 0.81,
        "human_accuracy": 0.74,
        "difference": 0.07,
        "verdict_agreement": 0.55,
        "cohen_kappa": kappa.kappa,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert ends(found, "accuracy_") == pytest.approx(
        proportion_confint(8100, 10_000, method="wilson"), abs=1e-5
    )
    assert ends(found, "cohen_kappa_") == pytest.approx((kappa.kappa_low, kappa.kappa_upp), abs=3e-4)
    assert ends(found, "") == pytest.approx(tuple(paired), abs=1e-4)
    assert isnan(found["spearman"]) and isnan(found["spearman_ci_low"])
    # A person is taken to use the classes as the reference does.
    chance = 0.49**2 + 0.27**2 + 0.24**2
    assert found["lead"] == pytest.approx(kappa.kappa - (0.74 - chance) / (1 - chance))
    assert found["lead_margin"] == pytest.approx((paired.high - 0.07) / (1 - chance), rel=1e-3)


def test_scores_on_a_scale_match_scipy():
    found, errors = judge_scores(tasks(*CELLS, is_scale=True), 1.96), MODEL - REFERENCE
    rho = stats.spearmanr(MODEL, REFERENCE).statistic
    # Lin's concordance is one less the mean squared gap, over that of unrelated values.
    of_model, of_person = (
        1
        - ((each - REFERENCE) ** 2).mean()
        / (each.var() + REFERENCE.var() + (each.mean() - REFERENCE.mean()) ** 2)
        for each in (MODEL, HUMAN)
    )
    expected = {
        "spearman": rho,
        "leniency": errors.mean(),
        "leniency_ci_low": errors.mean() - 1.96 * stats.sem(errors),
        "leniency_ci_high": errors.mean() + 1.96 * stats.sem(errors),
        "mae": abs(errors).mean(),
        "spread": REFERENCE.std(),
        "lead": of_model - of_person,
        # A correlation's standard error is (1 - r ** 2) / sqrt(n - 3).
        "lead_margin": 1.96 * hypot(1 - of_model**2, 1 - of_person**2) / sqrt(9997),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    # Bonett and Wright's interval, on Fisher's scale.
    margin = 1.96 * sqrt((1 + rho**2 / 2) / 9997)
    assert ends(found, "spearman_") == pytest.approx(
        np.tanh(np.arctanh(rho) + np.array([-margin, margin])), abs=1e-4
    )


def test_a_model_is_set_against_a_person_only_where_there_is_one():
    found = judge_scores(tasks([1, 2, 3], [1, 2, 1], [1, 2, nan], [10, 10, 20], is_scale=True), 1.96)
    expected = {"n": 40, "n_paired": 20, "accuracy": 0.5, "difference": 0, "lead": 0, "verdict_agreement": 1}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_constant_model_has_no_skill():
    found = judge_scores(tasks([1, 2], [1, 1], [1, 2], [90, 10], is_scale=True), 1.96)
    assert (found["cohen_kappa"], found["spearman"], found["lead"]) == pytest.approx(
        (0, nan, -1), nan_ok=True
    )


def test_normal_quantiles_are_within_the_published_error():
    tails = np.geomspace(1e-9, 0.5, 50)
    assert intervals.normal_quantile(tails) == pytest.approx(stats.norm.isf(tails), abs=4.5e-4)
    assert intervals.z_of(0.9) == pytest.approx(1.64485, abs=4.5e-4)


@pytest.mark.parametrize(("k", "n"), [(0, 10), (1, 1), (3, 7), (81, 263)])
def test_wilsons_interval_matches_statsmodels(k, n):
    found = [intervals.wilson(k / n, n, z) for z in stats.norm.ppf([0.025, 0.975])]
    assert found == pytest.approx(proportion_confint(k, n, method="wilson"), abs=1e-9)


@pytest.mark.parametrize("lowest", [0, -1])
@pytest.mark.parametrize("k", [0, 3, 10])
def test_a_mean_of_two_values_has_wilsons_interval_at_its_effective_size(k, lowest):
    # The variance of ten answers and an imagined half at each end is set against that of k + 0.5 in 11.
    span, share = 1 - lowest, k / 10
    squares = k * (1 - share) ** 2 + (10 - k) * share**2 + 0.5 * (1 - share) ** 2 + 0.5 * share**2
    size = 10 * stats.bernoulli.var((k + 0.5) / 11) / (squares / 10)
    expected = lowest + span * np.array(proportion_confint(share * size, size, method="wilson"))
    found = intervals.mean_interval(
        lowest + span * share, span**2 * share * (1 - share), 10, stats.norm.isf(0.025), lowest
    )
    assert found == pytest.approx(expected, abs=1e-9)


PATTERNS = pd.DataFrame(
    [
        (1, 1, 1, 1, 30, 2, 3),
        (1, 1, 2, 1, 30, 1, 3),
        (1, 1, 2, 2, 10, 3, 3),
        (1, 2, 2, 2, 50, 1, 1),
        (9, 1, 1, 1, 5, 1, 1),
    ],
    columns=["scope_key", "round", "label_key", "verdict_key", "n_tasks", "n_votes", "n_task_votes"],
)


def test_the_mix_of_controls_is_set_against_that_of_first_verdicts():
    cells = pd.DataFrame(
        [
            (1, "vote_vs_control", 1, 1, 2, 3),
            (1, "vote_vs_control", 3, 4, 4, 1),
            (1, "best_vs_expert", 1, 5, 1, 9),
            (1, "best_vs_expert", 2, 1, 1, 4),
        ],
        columns=["scope_key", "comparison", "reference_key", "assigned_key", "n", "n_tasks"],
    )
    found = class_mix.class_mixes(PATTERNS, cells)[
        ["scope_key", "n_labels_given", "n_other_audited", "control_mix_distance"]
    ]
    # Verdicts have 75%, 25% and 0, and controls 60%, 0 and 40%.
    assert found.to_numpy() == pytest.approx(np.array([[1, 3, 4, 0.4], [9, 1, 0, nan]]), nan_ok=True)


def test_each_task_is_shared_among_its_votes():
    assert class_mix.vote_shares(PATTERNS)["value"].tolist() == [20, 70, 5]


def test_a_perfect_kappa_has_the_variance_of_half_an_imagined_miss():
    # Half a miss in 10 tasks, over (1 - chance) ** 2.
    classes = np.array([0, 1])
    assert cohen_kappa(classes, classes, np.array([5, 5]))[:2] == pytest.approx((1, 0.05 / 0.25))


def test_a_mean_lies_from_zero_to_one_unless_told_otherwise():
    low, high = intervals.mean_interval(0.5, 0.25, 10_000, 2)
    assert (low, high) == pytest.approx((0.49, 0.51), abs=1e-5)


def test_controls_like_the_verdicts_have_no_distance_in_any_scope():
    cells = pd.DataFrame(
        {
            "scope_key": [9],
            "comparison": "vote_vs_control",
            "reference_key": 1,
            "assigned_key": 1,
            "n": 1,
            "n_tasks": 3,
        }
    )
    found = class_mix.class_mixes(PATTERNS, cells).set_index("scope_key")["control_mix_distance"]
    assert found.to_dict() == pytest.approx({1: nan, 9: 0}, nan_ok=True)


def test_the_margin_is_the_users():
    judge = GOOD._replace(**PAIRED)._replace(lead=-0.14)
    assert [judges.stand_in(judge, margin)[0] for margin in (0.05, 0.1, 0.2)] == ["no", "unclear", "yes"]


# Wilson's ends: 35 of 100 reach 0.45 and 41 reach 0.51. One-sided, 59 of 100 hold 0.508 and 58 hold 0.498.
@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ([JudgeClass("a", 100, 0.35)], "no"),
        ([JudgeClass("a", 100, 0.41)], "unclear"),
        ([JudgeClass("a", 100, 0.58)], "unclear"),
        ([JudgeClass("a", 100, 0.59)], "yes"),
        ([JudgeClass("a", 100, 0.75, 0.95)], "yes"),
        ([JudgeClass("a", 100, 0.74, 0.95)], "unclear"),
        ([JudgeClass("a", 100, 0.6, 0.95)], "no"),
        ([JudgeClass("a", 100, 0.35, 0.4)], "yes"),
        ([JudgeClass("a", 2, 1)], "unclear"),
        ([JudgeClass("a", 3, 1)], "yes"),
        ([JudgeClass("a", 2, 0), JudgeClass("b", 19, 1)], "yes"),
        ([JudgeClass("a", 2, 0, is_given=False), JudgeClass("b", 19, 1)], "unclear"),
        ([JudgeClass("a", 3, 1 / 3), JudgeClass("b", 19, 1)], "unclear"),
        ([JudgeClass("a", 2, 0, share=0.004, is_given=False)], "yes"),
    ],
)
def test_a_model_must_be_sound_on_every_class(classes, expected):
    assert judges.stand_in(GOOD, 0.1, classes)[0] == expected


@pytest.mark.parametrize(("is_given", "expected"), [(True, "unclear"), (False, "no")])
def test_one_persons_rare_class_may_be_their_own_mistakes(is_given, expected):
    classes = [JudgeClass("a", 100, 0.2 * is_given, is_given=is_given)]
    assert judges.stand_in(GOOD._replace(reference="verdict"), 0.1, classes)[0] == expected


def check_set(table):
    """Of a model that gave its two labels to 200 and 1,800 tasks."""
    return CheckSet(pd.Series({1: 200.0, 2: 1800.0}), pd.DataFrame(table, [1, 2], [1, 2], float))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([[15, 5], [10, 170]], None),
        ([[80, 20], [5, 95]], "per_label"),
        ([[70, 3], [30, 97]], "balanced"),
        ([[95, 5], [5, 95]], "either"),
        ([[99, 1], [1, 99]], "per_label"),
        ([[98, 2], [2, 98]], "either"),
        ([[50, 10], [10, 130]], "uneven"),
        ([[8, 1], [1, 9]], None),
    ],
)
def test_a_check_shows_how_it_was_drawn(table, expected):
    assert check_set(table).drawn() == expected


def test_weights_restore_the_shares():
    assert check_set([[80, 20], [5, 95]]).label_weights() == {1: 0.2, 2: 1.8}
    # It gives the first label to 10%, which is 80% of one class and 2% of the other.
    share = (0.1 - 0.02) / (0.8 - 0.02)
    found = check_set([[80, 2], [20, 98]]).truth_weights()
    assert found == pytest.approx({1: 2 * share, 2: 2 - 2 * share}, abs=1e-5)


def test_a_flawless_check_of_a_rare_class_bounds_kappa_as_its_specificity_does():
    """200 checks of each class, where one class is 5% of the work."""
    cells = tasks([1, 2], [1, 2], [nan, nan], [200, 200]) | {"weight": np.array([0.1, 1.9])}
    alarms = 0.95 * (1 - proportion_confint(200, 200, method="wilson")[0])
    worst = cohens_kappa(np.array([[0.05, 0], [alarms, 0.95 - alarms]]), return_results=False)
    assert judge_scores(cells, 1.96)["cohen_kappa_ci_low"] == pytest.approx(worst, abs=0.02)
