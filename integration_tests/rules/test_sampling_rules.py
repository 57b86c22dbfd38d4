"""How an audit is weighed and judged, and how escalation is found, as docs/reference/sampling.md states
it.
"""

from math import nan
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from rule_cases import built_in, estimate, figures
from scipy import stats

from aq_lib.blocks import MemoryBlocks
from aq_lib.figures import Audit, Escalation, Estimate, Scope, UnauditedPart, Widening
from aq_lib.review import sampling, status
from aq_lib.sampling import allowances, parts
from aq_lib.sampling.audits import audits_of, weights_of, with_panels
from aq_lib.sampling.escalation import Overlap, escalation_of
from aq_lib.sampling.samples import sample_of
from aq_lib.sampling.signs import Alike, audit_difference
from aq_lib.stats.bootstrap import Bootstrap, Resample
from aq_lib.stats.judge_scores import design_effect


def signs(n, **second):
    """Half of all tasks have 1 vote and half 3, and likewise for margins and for two verdicts.

    A keyword says how many of the n audited tasks are in the second half.
    """
    return [
        [Alike(first, n - second.get(name, n / 2), 5000), Alike(other, second.get(name, n / 2), 5000)]
        for name, (first, other) in {"votes": (1, 3), "margin": (0, 2), "verdict": (1, 2)}.items()
    ]


@pytest.mark.parametrize(
    ("n", "name", "on", "off", "difference"),
    [
        # The mean is 2 votes, with a deviation of 1. The bar is 1.25 * 2, or 2 + 3 / sqrt(n).
        (1000, "votes", 751, 750, "more votes"),
        (16, "votes", 15, 14, "more votes"),
        # Mean ranks are 0.25 and 0.75, so a gap is half that in the share. Three errors are 0.75 / sqrt(n).
        (1000, "margin", 299, 301, "closer votes"),
        (1000, "margin", 601, 599, "clearer votes"),
        (16, "margin", 1, 2, "closer votes"),
        (16, "margin", 15, 14, "clearer votes"),
        # A tenth of the tasks, or an angle of sqrt(9 + 2 ln 2) / 20 from 45 degrees: a share of 0.658.
        (1000, "verdict", 601, 600, "another mix of verdicts"),
        (100, "verdict", 66, 65, "another mix of verdicts"),
    ],
)
def test_an_audit_is_not_random_when_it_differs_sizeably_and_beyond_chance(n, name, on, off, difference):
    assert [audit_difference(*signs(n, **{name: k})) for k in (on, off)] == [difference, None]


def test_an_audit_is_checked_from_ten_tasks():
    assert [audit_difference(*signs(n, votes=n)) for n in (10, 9)] == ["more votes", None]


@pytest.mark.parametrize(("n", "is_found"), [(14, True), (15, False)])
def test_the_verdicts_share_one_test(n, is_found):
    # The first of four is found at an angle of sqrt(9 + 2 ln 4) / 20 from its two fifths: a share of 0.572.
    verdicts = [Alike(0, 100 - 3 * n, 4000), *[Alike(1, n, 2000)] * 3]
    assert bool(audit_difference(*signs(100)[:2], verdicts)) == is_found


@pytest.mark.parametrize(("n_close", "expected"), [(445, "closer votes"), (444, None)])
def test_tasks_with_one_margin_share_their_middle_rank(n_close, expected):
    # Margins of a tenth, a tenth and the rest of the tasks have the ranks 0.05, 0.15 and 0.6, whose mean is
    # 0.5. With 1,000 audited tasks, the bar is a mean of 0.4.
    margins = [Alike(0, 0, 1000), Alike(1, n_close, 1000), Alike(2, 1000 - n_close, 8000)]
    votes, _, verdicts = signs(1000)
    assert audit_difference(votes, margins, verdicts) == expected


# A random audit of n misses a part with the chance (1 - share) ** n, and the bar is 0.002.
@pytest.mark.parametrize(
    ("share", "n", "expected"),
    [(0.061, 100, True), (0.06, 100, False), (0.021, 9000, True), (0.02, 9000, False)],
)
def test_a_part_is_left_out_when_chance_would_not_have_missed_it(share, n, expected):
    assert parts.left_out(np.array([1 - share, share]), np.array([n, 0]), n).tolist() == [False, expected]


def test_many_small_parts_can_be_left_out_together():
    assert parts.left_out(np.ones(100), np.repeat([3.0, 0], 50), 150).sum() == 50


def test_so_can_a_long_tail_of_workers_with_one_task_each():
    work, checks = np.append(np.ones(1200), np.full(10, 180)), np.append(np.zeros(1200), np.full(10, 15))
    assert parts.left_out(work, checks, 150).sum() == 1200


@pytest.mark.parametrize("n_levels", [2, 12, 400])
@pytest.mark.parametrize("n", [30, 150, 2000])
def test_random_audits_are_rarely_doubted(n_levels, n):
    rng = np.random.default_rng(0)
    work = np.sort(rng.lognormal(0, 1, n_levels))
    ranks, audits = parts.centred_ranks(work, work), rng.multinomial(n, work / work.sum(), 400).astype(float)
    assert np.mean([parts.left_out(work, each, n).any() for each in audits]) <= 0.005
    is_weighed = [
        parts.is_uneven(work, each, n)
        or parts.is_quota(work, each)
        or parts.has_trend(n, each @ ranks, each @ ranks**2, n)
        for each in audits
    ]
    assert np.mean(is_weighed) <= 0.025


@pytest.mark.parametrize(
    ("work", "audited", "expected"),
    [
        ([111, 100, 100, 100], [3] * 4, True),
        ([110, 100, 100, 100], [3] * 4, False),
        ([200, 100, 100, 100], [2] * 4, False),
        ([200, 100, 100], [3] * 3, False),
        ([5, 100, 200, 300, 400], [5, 9, 9, 9, 9], True),
        ([5, 6, 100, 200, 300, 400], [5, 6, 9, 9, 9, 9], False),
    ],
)
def test_a_quota_is_the_same_number_of_checks_for_unequal_parts(work, audited, expected):
    assert parts.is_quota(np.array(work), np.array(audited)) == expected


def audited(cells, is_accepted=False, n_blocks=1):
    """A cell is a period, a worker, a verdict, its tasks and its audited tasks. Each task has one vote."""
    rows = [
        (1, period, task, factor, level, title, str(level), n)
        for place, (period, worker, verdict, n_tasks, n_audited) in enumerate(cells)
        for task, n in [(nan, n_tasks - n_audited), *((1000 * place + n, 1) for n in range(n_audited))]
        for factor, level, title in [
            *[("period", period, "period"), ("worker", worker, "worker"), ("verdict", verdict, None)],
            *[("votes", 1, None), ("margin", 1, None)],
            *[("experts", 1, None), ("ahead", 1, None)] * (task >= 0),
        ]
    ]
    rows = pd.DataFrame(
        rows,
        columns=["question_key", "period_key", "task_key", "factor", "level", "title", "name", "n_tasks"],
    )
    rows = rows.assign(delivery_key=nan, size=1)
    own = rows.dropna(subset="task_key")
    blocks = MemoryBlocks(own[own["task_key"] % n_blocks == n] for n in range(n_blocks))
    sample = sample_of(rows[rows["task_key"].isna()], blocks)
    found = {"audits": audits_of(sample, is_accepted), "weights": weights_of(sample, blocks)}
    return SimpleNamespace(left_out=sample.left_out, unaudited=sample.unaudited, **found)


def weights(found):
    rows = pd.concat(found.weights)
    return rows.groupby(rows["task_key"] // 1000)["weight"].mean().tolist()


@pytest.mark.parametrize("n_blocks", [1, 3])
def test_a_quota_is_weighed_by_each_workers_share(n_blocks):
    found = audited([(2, 1, 1, 900, 20), (2, 2, 1, 100, 20)], n_blocks=n_blocks)
    assert weights(found) == pytest.approx([1.8, 0.2])
    assert (found.audits[0].weighed_by, found.audits[0].n_effective) == (
        "worker",
        pytest.approx(40 / 1.64, abs=1e-3),
    )


def test_two_factors_are_weighed_together():
    # Work is 80 to 20 by period and 75 to 25 by worker, and each cell has a quarter of the audit.
    found = audited([(2, 1, 1, 6000, 30), (2, 2, 1, 2000, 30), (3, 1, 1, 1500, 30), (3, 2, 1, 500, 30)])
    assert weights(found) == pytest.approx([2.4, 0.8, 0.6, 0.2], rel=0.02)
    assert found.audits[0].weighed_by == "period and worker"


def test_an_even_audit_has_no_weights():
    found = audited([(2, 1, 1, 900, 88), (2, 2, 1, 100, 12)])
    assert found.weights.empty and found.audits[0].n_effective == 100 and not found.left_out


def test_a_mix_of_verdicts_that_the_weights_explain_is_no_doubt():
    assert audited([(2, 1, 1, 900, 50), (2, 2, 2, 100, 50)]).audits[0].difference is None


@pytest.mark.parametrize("is_accepted", [False, True])
def test_an_audit_of_one_verdict_is_scored_only_if_accepted(is_accepted):
    (audit,) = audited([(2, 1, 1, 500, 100), (2, 1, 2, 500, 0)], is_accepted).audits
    assert audit[1:4] == (100, is_accepted, True)


def test_a_period_and_a_worker_without_an_audit_add_up():
    found = audited([(2, 1, 1, 600, 100), (2, 2, 1, 200, 0), (3, 3, 2, 200, 0)])
    assert {(each.title, each.name) for each in found.left_out} == {("period", "3"), ("worker", "2")}
    assert dict(found.unaudited) == {1: 0.4, 2: 0.25, 3: 1}
    assert [each.rate for each in found.left_out] == pytest.approx([100 / 600] * 2)
    assert found.audits[0].is_random


@pytest.mark.parametrize(
    ("metric", "comparison", "expected"),
    [
        ("accuracy", "best_vs_expert", [0.4, 0.95]),
        ("mcc", "verdict_vs_expert", [-0.1, 0.95]),
        ("closeness", "best_vs_expert", [-0.1, 0.95]),
        ("rmse", "best_vs_expert", [0.4, nan]),
        ("accuracy", "vote_vs_control", [0.8, 0.9]),
    ],
)
def test_unaudited_work_may_be_as_bad_or_as_good_as_can_be(metric, comparison, expected):
    rows = allowances.with_unaudited(
        pd.DataFrame([Estimate(0.85, 0.8, 0.9, 9, comparison, metric)]), {1: 0.5}
    )
    assert rows[["ci_low", "ci_high"]].iloc[0].tolist() == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(("share", "expected"), [(0.1, "unaudited_work"), (0.099, "shipped_accuracy")])
def test_a_tenth_of_the_work_without_an_audit_holds_a_pass_back(share, expected):
    given = figures(
        gates=[built_in("shipped_accuracy")],
        shipped_accuracy=0.99,
        unaudited_share=share,
        unaudited_parts=[UnauditedPart("worker", "ann", factor="worker"), UnauditedPart("period", "May")],
    )
    assert status.decision_of(given).decided_by == expected
    assert 'period "May"; worker "ann"' in sampling.unaudited_work(given).diagnosis


def chances(accuracy, k):
    return np.where(np.eye(k), accuracy, (1 - accuracy) / (k - 1))


@pytest.mark.parametrize("k", [2, 5])
def test_the_allowance_for_an_erring_expert_gives_back_the_true_accuracy(k):
    labels, expert = chances(0.85, k)[0], chances(0.9, k)[0]
    assert allowances.against_truth(
        labels @ expert, expert @ expert, "accuracy", k, Audit()
    ) == pytest.approx(0.85)


def test_what_most_of_three_experts_say_needs_less_allowance():
    # Three agree with the chance 0.729 + 0.001, and their majority is wrong with the chance 0.028.
    panel = Audit(panel_share=1, narrow_share=0.27)
    assert allowances.against_truth(0.85 * 0.972 + 0.15 * 0.028, 0.82, "accuracy", 2, panel) == pytest.approx(
        0.85, abs=0.002
    )


def test_two_experts_of_whom_one_is_drawn_are_as_good_as_one():
    pair = Audit(tied_share=0.18, narrow_share=0, clear_share=0.82)
    assert allowances.against_truth(0.86, 0.82, "accuracy", 2, pair) == pytest.approx(0.95)


def test_a_ratings_closeness_is_divided_by_the_experts_reliability():
    # The truth has a variance of 4. The labels' error has 1, and so has the expert's.
    assert allowances.against_truth(1 - 2 / 5, 4 / 5, "closeness", 0, Audit()) == pytest.approx(1 - 1 / 4)


@pytest.mark.parametrize(("n_paired", "low"), [(100, 0.905), (50, 0.905), (20, 0.878)])
def test_the_allowance_is_never_taken_as_certain(n_paired, low):
    exact = (Estimate(value, value, value, metric="accuracy") for value in (0.86, 0.82))
    assert allowances.without_expert_error(*exact, 2, Audit(n_audited=100, n_paired=n_paired))[
        :3
    ] == pytest.approx((0.95, low, 0.95))


@pytest.mark.parametrize(
    ("audit", "agreement", "expected"),
    [
        (Audit(n_paired=20), 0.581, True),
        (Audit(n_paired=19), 0.9, False),
        (Audit(n_paired=20), 0.579, False),
        (Audit(n_paired=20, is_paired_on_dispute=True), 0.9, False),
        (Audit(n_paired=20), nan, False),
    ],
)
def test_the_allowance_needs_enough_random_pairs_of_sound_experts(audit, agreement, expected):
    assert allowances.can_allow_for_experts(audit, agreement, "accuracy", 2) == expected


@pytest.mark.parametrize(
    ("observed", "is_trusted", "expected"),
    [(0.145, True, (0.05, 0.05, 0.0975)), (0.145, False, (0.145, 0.05, 0.145)), (1.2, True, (1.2, 1.2, 1.2))],
)
def test_an_experts_slips_are_not_the_transcripts_errors(observed, is_trusted, expected):
    # Texts with 95% of the words right match 85.5% of an expert's who has 90%. Two such experts share 81%.
    rows = [
        Estimate(observed, observed, observed, 100, "best_vs_expert", "word_error_rate"),
        Estimate(0.81, 0.81, 0.81, 100, "expert_vs_expert", "expert_agreement"),
    ]
    audit = Audit(n_audited=100, n_paired=100, has_unequal_experts=not is_trusted)
    found = allowances.with_expert_error(pd.DataFrame(rows), {1: Scope(kind="text")}, {1: audit})
    assert tuple(found.loc[0, allowances.ENDS]) == pytest.approx(expected)


# Half of 200 tasks are upheld, so three standard errors of the gap are 0.212.
@pytest.mark.parametrize(("n_alone", "expected"), [(61, True), (60, False), (10, False)])
def test_a_second_expert_may_have_been_called_for_disputes(n_alone, expected):
    found = with_panels(Audit(n_audited=200), {1: 100, 2: 100}, {}, {1: n_alone, 2: 100 - n_alone}, {}, {})
    assert (found.n_paired, found.is_paired_on_dispute) == (100, expected)


# Of 25 disputes, two standard errors are 5.
@pytest.mark.parametrize(("n_won", "expected"), [(18, True), (17, False)])
def test_an_expert_who_wins_the_disputes_is_the_better_one(n_won, expected):
    found = with_panels(Audit(n_audited=99), {2: 99}, {}, {}, {1: 25, 2: 25}, {1: n_won, 2: 25 - n_won})
    assert found.has_unequal_experts == expected


def test_unequal_experts_raise_only_the_upper_end():
    rows = [
        Estimate(0.86, 0.85, 0.87, 9, "best_vs_expert", "accuracy"),
        Estimate(0.82, 0.82, 0.82, 9, "", "expert_agreement"),
    ]
    audit = Audit(n_audited=50, n_paired=50, has_unequal_experts=True)
    found = allowances.with_expert_error(pd.DataFrame(rows), {1: Scope()}, {1: audit})
    assert found.iloc[0, :3].tolist() == pytest.approx([0.86, 0.85, 0.9625])


@pytest.mark.parametrize(("n_clusters", "is_cleared"), [(8, False), (12, False), (20, True)])
def test_a_few_clusters_that_are_all_right_do_not_show_four_fifths(n_clusters, is_cleared):
    rows = {
        "unit_key": np.arange(n_clusters),
        "n_tasks": np.full(n_clusters, 20),
        "bundle": np.arange(n_clusters) * 1.0,
    }
    resample = Resample(rows, Bootstrap())
    right, (hit, miss, *_) = resample.total(np.ones(n_clusters)), resample.bootstrap.imagined()
    (low,), _ = resample.bootstrap.interval(((right + hit) / (right + hit + miss))[None], resample.n_draws, 0)
    assert (low >= 0.8) == is_cleared


# An audit of 150 tasks would meet about 43 of 60 documents.
@pytest.mark.parametrize(("n_met", "expected"), [(3, [50**0.5]), (17, [(150 / 17) ** 0.5]), (18, [])])
def test_an_audit_of_a_few_whole_groups_is_noticed_although_they_look_alike(n_met, expected):
    plain = pd.DataFrame([Estimate(0.98, 0.95, 0.99, 150, "best_vs_expert", "accuracy")])
    found = allowances.widenings(plain.assign(n=n_met, trial=1), plain, {(1, 1): ("doc", 60)})
    assert [each.times for each in found] == pytest.approx(expected)


def test_resampled_clusters_have_the_standard_error_of_their_means():
    right = np.random.default_rng(0).binomial(20, np.linspace(0.3, 1, 60))
    rows = {
        "unit_key": np.arange(120),
        "n_tasks": np.append(right, 20 - right),
        "bundle": np.tile(np.arange(60.0), 2),
    }
    resample, is_right = Resample(rows, Bootstrap(samples=20_000)), np.arange(120) < 60
    shares = resample.total(is_right) / resample.total(np.ones(120))
    assert (resample.n_draws, shares[0]) == pytest.approx((60, right.mean() / 20))
    assert shares[1:].std() == pytest.approx(stats.sem(right / 20), rel=0.04)
    effect = design_effect({"n": rows["n_tasks"], "bundle": rows["bundle"]}, is_right * 1.0)
    assert effect == pytest.approx(
        stats.sem(right / 20) ** 2 / (shares[0] * (1 - shares[0]) / 1200), rel=0.05
    )


@pytest.mark.parametrize(("times", "expected"), [(2.01, "possible_clusters"), (1.99, "shipped_accuracy")])
def test_a_possible_cluster_holds_back_only_a_pass_that_it_would_overturn(times, expected):
    own = built_in("shipped_accuracy", threshold=0.8, value=0.9, ci_low=0.85, ci_high=0.94)
    given = figures(
        gates=[own], shipped_accuracy=0.9, widenings=[Widening("doc", "best_vs_expert", "accuracy", times)]
    )
    assert status.decision_of(given).decided_by == expected
    assert 'cluster: "doc"' in sampling.possible_clusters(given, own).advice
    assert sampling.possible_clusters(given, built_in("fleiss_kappa")) is None


def overlaps(*rows):
    return escalation_of([Overlap(*row) for row in rows])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([(2, 0, 600, 1200), (3, 1, 10, 20)], Escalation(2, False)),
        ([(2, 0, 600, 1200), (3, 1, 9, 18)], None),
        ([(2, 0, 600, 1200), (3, 1, 400, 800, 200, 0)], Escalation(2, True)),
        # Some tasks lost a vote, and the rule starts at three.
        ([(2, 0, 30, 60), (2, 1, 20, 0), (3, 0, 400, 2400), (5, 1, 500, 5000)], Escalation(3, False)),
        # Ratings that lie over one point apart get another.
        ([(2, 0, 300, 600), (2, 1, 400, 0), (3, 2, 200, 200), (3, 3, 50, 20)], Escalation(2, False, 1)),
        # Coins on the hard tasks: a quarter of three tosses are unanimous.
        ([(2, 0, 950, 1900), (2, 1, 50, 0), (3, 0, 100, 600), (3, 1, 300, 600)], None),
        # Only a few disputes get a third vote, and of 90 such tasks a ninth are due to be unanimous.
        ([(2, 0, 300, 600), (2, 1, 300, 0), (3, 0, 2, 12), (3, 1, 88, 176)], Escalation(2, False)),
        ([(2, 0, 300, 600), (2, 1, 300, 0), (3, 0, 4, 24), (3, 1, 86, 172)], None),
        # Nobody expects fifty votes to be unanimous.
        ([(2, 0, 900, 1800), (2, 1, 100, 0), (50, 1, 100, 220_000)], None),
    ],
)
def test_more_votes_after_a_disagreement_are_told_from_more_votes_on_hard_tasks(rows, expected):
    assert overlaps(*rows) == expected


@pytest.mark.parametrize(("n_audited", "is_doubted"), [(99, True), (100, False)])
def test_probabilities_are_doubted_under_escalation_until_an_audit_calibrates_them(n_audited, is_doubted):
    given = figures(
        Scope(),
        escalation=Escalation(2, True),
        audit=Audit(n_audited=n_audited),
        shipped_accuracy=estimate(0.9),
    )
    (found,) = sampling.on_sampling(given)
    assert ("far too high" in found.diagnosis) == is_doubted
