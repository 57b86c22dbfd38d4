"""The findings of docs/reference/findings.md, and the to-dos that follow from them."""

import re
from math import nan
from pathlib import Path

import pytest
from rule_cases import built_in, codes, estimate, figures, gate

from aq_lib.checks.problem import Problem
from aq_lib.figures import ClassMix, Evidence, Figures, Finding, Gate, Ranked, Scope, SideBias, Team
from aq_lib.kinds import KINDS
from aq_lib.review import findings, todos
from aq_lib.review.changes import Change
from aq_lib.review.status import Decision
from aq_lib.review.todos import Person, Queued, SuspectControl, Todo

PASS, FAIL, OPEN = "pass", "fail", "inconclusive"
RATING, OPTIONS, SPANS, PAIRS = (
    Scope(kind=kind, n_votes=300) for kind in ("rating", "multi_select", "spans", "pairwise")
)


def outcome_of(status, *more, **named):
    return findings.Outcome(Decision(status), *more, **named)


def diagnosed(*args, outcome=None, **given):
    """Of a scope that has nothing to find until a case changes it."""
    sound = {"fleiss_kappa": 0.7} | given
    found = findings.findings_of(figures(*args, **sound), outcome or outcome_of(PASS))
    assert all(each.diagnosis.endswith(".") and each.advice.endswith(".") for each in found)
    return {each.code: f"{each.diagnosis} {each.advice}" for each in found}


def shows(code, is_shown):
    return [code] if is_shown else []


def test_findings_come_in_the_order_of_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "reference" / "findings.md").read_text()
    listed = re.findall(r"^\| `(\w+)`", page, re.MULTILINE)
    others = [Finding(code, "", "") for code in sorted(listed)]
    assert codes(findings.findings_of(figures(fleiss_kappa=0.7), outcome_of(PASS), others)) == listed


@pytest.mark.parametrize("name", ["fleiss_kappa", "control_accuracy", "shipped_accuracy"])
@pytest.mark.parametrize("n", [19, 20])
def test_twenty_tasks_of_any_evidence_are_enough(name, n):
    given = {"fleiss_kappa": estimate(0.7, n=19), name: estimate(0.95, n=n)}
    assert list(diagnosed(**given)) == shows("thin_evidence", n == 19)


@pytest.mark.parametrize(("n_labels", "n_control", "is_shown"), [(1, 1, True), (1, 0, False), (2, 1, False)])
def test_one_answer_takes_two_answers_of_one_label(n_labels, n_control, is_shown):
    found = diagnosed(Scope(n_votes=1, n_control=n_control), mix=ClassMix(1, n_labels))
    assert list(found) == shows("one_answer", is_shown)


@pytest.mark.parametrize(("n", "expected"), [(100, ["one_answer"]), (0, ["thin_evidence"])])
def test_graded_answers_are_one_when_shared_tasks_give_no_agreement(n, expected):
    found = diagnosed(RATING, fleiss_kappa=estimate(nan, n=0), ordinal_alpha=estimate(nan, n=n))
    assert list(found) == expected


def test_too_little_evidence_leaves_out_the_findings_on_accuracy():
    thin = estimate(0.1, n=19)
    assert list(diagnosed(fleiss_kappa=thin, control_accuracy=thin)) == ["thin_evidence"]
    assert list(diagnosed(mix=ClassMix(1, 1), control_accuracy=0.1)) == ["one_answer"]


@pytest.mark.parametrize(
    ("n_votes", "n_judged", "code"), [(0, 5, "only_models"), (1, 5, "thin_evidence"), (0, 0, "thin_evidence")]
)
def test_only_models_replaces_thin_evidence(n_votes, n_judged, code):
    judged = {("worst_judge", "accuracy", None): estimate(0.9, n=n_judged)}
    assert list(diagnosed(Scope(n_votes=n_votes), judged, fleiss_kappa=estimate(nan, n=0))) == [code]


@pytest.mark.parametrize(
    ("code", "count", "n_controls", "on"),
    [
        ("suspect_controls", "n_suspect", 30, 3),
        ("suspect_controls", "n_suspect", 31, 4),
        ("controls_too_easy", "n_too_easy", 100, 51),
        ("controls_overexposed", "n_overexposed", 100, 26),
    ],
)
def test_a_share_of_bad_controls_is_named(code, count, n_controls, on):
    assert list(diagnosed(Scope(n_controls=n_controls, **{count: on}))) == [code]
    assert not diagnosed(Scope(n_controls=n_controls, **{count: on - 1}))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("control_accuracy", "low_control_accuracy"),
        ("expert_accuracy", "low_expert_accuracy"),
        ("shipped_accuracy", "low_shipped_accuracy"),
    ],
)
@pytest.mark.parametrize(
    ("value", "high", "limit", "is_low"),
    [
        (0.799, 0.899, None, True),
        (0.8, 0.899, None, False),
        (0.799, 0.9, None, False),
        (0.94, 0.949, 0.95, True),
        (0.94, 0.95, 0.95, False),
        (0.599, 0.899, 0.6, True),
        (0.6, 0.7, 0.6, False),
    ],
)
def test_an_accuracy_is_low_under_its_limit_if_good_work_is_ruled_out(name, code, value, high, limit, is_low):
    own = [gate(name, threshold=limit)] if limit else []
    assert list(diagnosed(gates=own, **{name: estimate(value, high=high)})) == shows(code, is_low)


@pytest.mark.parametrize(
    ("high", "agreement", "kappa", "is_crowd"),
    [(0.799, 0.8, 0.2, True), (0.8, 0.8, 0.2, False), (0.7, 0.799, 0.2, False), (0.7, 0.8, 0.199, False)],
)
def test_a_crowd_that_agrees_casts_doubt_on_the_controls(high, agreement, kappa, is_crowd):
    found = diagnosed(control_accuracy=estimate(0.6, high=high), mv_accuracy=agreement, fleiss_kappa=kappa)
    assert list(found) == ["crowd_against_controls" if is_crowd else "low_control_accuracy", "low_agreement"]


@pytest.mark.parametrize(
    ("given", "is_low"),
    [
        ({"fleiss_kappa": estimate(0.399, n=20)}, True),
        ({"fleiss_kappa": estimate(0.399, n=19)}, False),
        ({"fleiss_kappa": 0.4}, False),
        ({"gates": [gate("fleiss_kappa", threshold=0.701)]}, True),
        ({"scope": Scope(is_ordered=True), "fleiss_kappa": 0.1, "ordinal_alpha": 0.4}, False),
        ({"scope": Scope(is_ordered=True), "ordinal_alpha": 0.399}, True),
    ],
)
def test_agreement_is_low_under_its_limit(given, is_low):
    assert list(diagnosed(shipped_accuracy=0.9, **given)) == shows("low_agreement", is_low)


@pytest.mark.parametrize(("n_votes", "helps"), [(499, True), (500, False)])
def test_more_reviewers_are_advised_under_five_votes_a_task(n_votes, helps):
    found = diagnosed(Scope(n_tasks=100, n_votes=n_votes), fleiss_kappa=0.1)
    assert ("more reviewers" in found["low_agreement"]) == helps


@pytest.mark.parametrize(
    ("share", "agreement", "is_rare"),
    [(0.099, 0.8, True), (0.1, 0.8, False), (0.099, 0.799, False), (nan, 0.9, False)],
)
def test_a_rare_second_class_explains_a_low_kappa(share, agreement, is_rare):
    metrics = {
        ("votes", "prevalence", 1): 0.9,
        ("votes", "prevalence", 2): share,
        ("votes", "percent_agreement", None): agreement,
    }
    found = diagnosed(metrics=metrics, fleiss_kappa=0.1)
    assert list(found) == ["rare_class" if is_rare else "low_agreement"]
    assert ('"spam" is rare, at 10%' in found.get("rare_class", "")) == is_rare


@pytest.mark.parametrize(
    ("value", "low", "limit", "expected"),
    [
        (0.85, 0.6, 0.8, ["controls_easier_than_tasks"]),
        (0.849, 0.6, 0.8, ["low_agreement"]),
        (0.85, 0.599, 0.8, ["low_agreement"]),
        (0.85, 0.6, 0.95, ["low_control_accuracy", "low_agreement"]),
    ],
)
def test_good_controls_beside_low_agreement_are_too_easy(value, low, limit, expected):
    found = diagnosed(
        fleiss_kappa=0.1,
        control_accuracy=estimate(value, low),
        gates=[gate("control_accuracy", threshold=limit)],
    )
    assert list(found) == expected


@pytest.mark.parametrize(
    ("code", "key", "on", "off"),
    [
        ("many_ties", ("votes", "tie_rate", None), 0.101, 0.1),
        ("no_better_than_constant", ("best_vs_expert", "mcc", None), 0.199, 0.2),
        ("missed_class", ("verdict_vs_expert", "recall", 2), 0.55, 0.551),
        (
            "missed_class",
            ("verdict_vs_expert", "recall", 2),
            estimate(0.5, high=0.799),
            estimate(0.5, high=0.8),
        ),
        (
            "unstable_verdicts",
            ("reannotation_vs_original", "fleiss_kappa", None),
            0.599,
            estimate(0.1, high=0.6),
        ),
    ],
)
def test_one_figure_past_its_threshold_is_a_finding(code, key, on, off):
    assert list(diagnosed(metrics={key: on})) == [code]
    assert not diagnosed(metrics={key: off})


def test_a_gate_sets_the_bar_for_unstable_verdicts():
    assert list(diagnosed(longitudinal_kappa=0.7, gates=[gate("longitudinal_kappa", threshold=0.8)])) == [
        "unstable_verdicts"
    ]


def test_findings_give_the_share_that_is_wrong():
    recalls = {("verdict_vs_expert", "recall", 1): 0.5, ("verdict_vs_expert", "recall", 2): 0.3}
    found = diagnosed(metrics=recalls, shipped_accuracy=0.75)
    assert 'miss 70% of the tasks that experts call "spam"' in found["missed_class"]
    assert "overrule 25%" in found["low_shipped_accuracy"]
    found = diagnosed(RATING, shipped_rmse=1.5, gates=[gate("shipped_closeness", threshold=0.6)])
    assert "about 1.50 from" in found["low_shipped_accuracy"]


@pytest.mark.parametrize(
    ("distance", "n", "is_shown"), [(0.251, 10, True), (0.25, 10, False), (0.251, 9, False)]
)
def test_ten_controls_can_be_unlike_the_tasks(distance, n, is_shown):
    found = diagnosed(Scope(n_controls=n), mix=ClassMix(1, 2, 0, distance))
    assert list(found) == shows("controls_unlike_tasks", is_shown)


def test_workers_are_counted():
    found = diagnosed(RATING, team=Team(1, n_flagged=1, n_to_remove=2, n_lenient_or_harsh=3))
    assert {code: text[:9] for code, text in found.items()} == {
        "flagged_workers": "1 worker ",
        "guessing_workers": "2 workers",
        "uneven_leniency": "3 workers",
    }


@pytest.mark.parametrize(
    ("given", "extent"),
    [
        ({}, "unmeasured"),
        ({"control_accuracy": estimate(1, n=1)}, "barely"),
        ({"shipped_accuracy": estimate(1, n=1)}, "barely"),
    ],
)
def test_a_status_by_agreement_alone_says_so(given, extent):
    assert (
        f"Accuracy is {extent}"
        in diagnosed(outcome=outcome_of(PASS, "agreement"), **given)["accuracy_unmeasured"]
    )


OUTRANKED = built_in("fleiss_kappa", FAIL, is_decisive=False)


@pytest.mark.parametrize(
    ("outcome", "own", "expected"),
    [
        (outcome_of(OPEN, blocking_codes=["a", "b"]), [], {"input_in_doubt": "(a, b)"}),
        (outcome_of(PASS, failing_recent_periods=["w1", "w2"]), [], {"latest_period_fails": "w1 and w2"}),
        (
            outcome_of(FAIL, failing_recent_periods=["w1"]),
            [gate("control_mcc", FAIL), OUTRANKED],
            {"failed_gate": ": control_mcc."},
        ),
        (
            outcome_of(FAIL),
            [built_in("consistency", FAIL), gate("mv_mcc", OPEN)],
            {"failed_gate": "explained. A built-in limit does not fail"},
        ),
        (
            outcome_of(FAIL),
            [Gate("max_age_days", FAIL, 7, 8)],
            {"stale_data": "8 days", "failed_gate": "max_age_days"},
        ),
        (outcome_of(PASS), [Gate("max_age_days", PASS, 7, 7)], {}),
        (outcome_of(PASS), [OUTRANKED], {"audit_outranks_agreement": "(fleiss_kappa)"}),
        (outcome_of(OPEN), [OUTRANKED, built_in("consistency", OPEN, is_decisive=False)], {}),
        (
            outcome_of(OPEN),
            [gate("mv_mcc", OPEN, value=nan, null_reason="why")],
            {"unmeasured_gate": "mv_mcc (why)"},
        ),
        (
            outcome_of(OPEN),
            [gate("expert_mcc", OPEN), gate("control_mcc", OPEN)],
            {"open_gate": "control_mcc, expert_mcc. More audited tasks and more control tasks"},
        ),
    ],
)
def test_the_status_is_explained_by_its_gates(outcome, own, expected):
    found = diagnosed(outcome=outcome, gates=own)
    assert list(found) == list(expected)
    assert all(words in found[code] for code, words in expected.items())


@pytest.mark.parametrize(("name", "is_shown"), [("fleiss_kappa", False), ("ordinal_alpha", True)])
def test_on_a_scale_only_ordinal_alpha_is_outranked_by_the_audit(name, is_shown):
    own = {"ordinal_alpha": built_in("ordinal_alpha"), name: built_in(name, FAIL, is_decisive=False)}
    found = diagnosed(Scope(is_ordered=True), gates=list(own.values()))
    assert list(found) == shows("audit_outranks_agreement", is_shown)


@pytest.mark.parametrize(
    ("scope", "name", "code"),
    [
        (RATING, "ordinal_alpha", "low_agreement"),
        (RATING, "shipped_closeness", "low_shipped_accuracy"),
        (OPTIONS, "control_micro_f1", "low_control_accuracy"),
        (SPANS, "overlap_f1", "low_agreement"),
    ],
)
def test_a_graded_figure_is_low_under_a_limit_that_decides(scope, name, code):
    low = gate(name, threshold=0.5, value=0.499)
    assert list(diagnosed(scope, gates=[low])) == [code]
    assert not diagnosed(scope, gates=[low._replace(value=0.5)])
    assert not diagnosed(scope, gates=[low._replace(is_decisive=False)])


@pytest.mark.parametrize(
    ("scope", "metric", "limit"),
    [(RATING, "closeness", 0.2), (OPTIONS, "micro_f1", 0.6), (SPANS, "span_f1", 0.6)],
)
def test_graded_answers_can_change_between_rounds(scope, metric, limit):
    key = "reannotation_vs_original", metric, None
    assert list(diagnosed(scope, {key: limit - 0.001})) == ["unstable_verdicts"]
    assert not diagnosed(scope, {key: estimate(0, high=limit)})


@pytest.mark.parametrize(
    ("alpha", "high", "names"),
    [(0.399, 0.599, '"spam", "ham"'), (0.4, 0.599, '"spam"'), (0.399, 0.6, '"spam"')],
)
def test_weak_options_are_named_from_the_weakest(alpha, high, names):
    metrics = {
        ("votes", "krippendorff_alpha", 1): estimate(alpha, high=high),
        ("votes", "krippendorff_alpha", 2): 0.1,
    }
    assert f"on {names}." in diagnosed(OPTIONS, metrics)["weak_options"]


@pytest.mark.parametrize("name", ["span_f1", "control_span_f1", "shipped_span_f1"])
def test_the_commonest_span_error_is_weighed_by_answers(name):
    workers = [Evidence(n_judged=90, missed_rate=0.2), Evidence(n_judged=10, missed_rate=0, extra_rate=0.9)]
    found = diagnosed(SPANS, workers=workers, gates=[gate(name, threshold=0.6)])
    assert "a missed span, on about 18%" in found["span_errors"]
    assert not diagnosed(SPANS, workers=workers)


@pytest.mark.parametrize(
    ("ranking", "expected"),
    [
        ([], []),
        ([Ranked("a"), Ranked("b", rank_low=2)], []),
        ([Ranked("a"), Ranked("b")], ["open_ranks"]),
        ([Ranked("a"), Ranked("b", item_group=2)], ["unconnected_items"]),
    ],
)
def test_a_ranking_may_be_open_or_fall_apart(ranking, expected):
    assert list(diagnosed(PAIRS, ranking=ranking)) == expected


@pytest.mark.parametrize(("value", "side"), [(0.25, "left"), (-0.25, "right")])
def test_position_bias_names_the_side(value, side):
    (found,) = KINDS["pairwise"].notes(figures(side_bias=SideBias(value, is_biased=True)))
    assert found.code == "position_bias"
    assert f"the {side} item more often than the other, by 25 points" in found.diagnosis


def test_todos_go_by_urgency_then_size_then_question():
    expected = [
        Todo("mend_input", 1, "z"),
        Todo("hold_labels", 9, "z"),
        Todo("hold_labels", 2, "z"),
        Todo("hold_labels", 2, "a", "A"),
        Todo("check_controls", 99, "a"),
        Todo("remove_workers", 100, "a"),
    ]
    assert todos.in_order(reversed(expected)) == expected


def test_a_doubt_becomes_a_todo_of_its_rows():
    assert list(todos.mend_input([Problem("x", "doubt", "Why.", 7)])) == [
        Todo("mend_input", 7, "Check how the input is read. Why.")
    ]


def test_labels_are_held_for_the_whole_project_or_else_for_recent_periods():
    periods = [
        Scope(2, period="w1", n_tasks=10, is_tested=False),
        Scope(3, period="w2", n_tasks=20, is_recent=True, is_tested=False),
    ]
    assert list(todos.hold_labels(todos.held(periods))) == [
        Todo("hold_labels", 20, "Hold back the labels of 20 tasks from w2.")
    ]
    assert list(todos.hold_labels(todos.held([*periods, Scope(n_tasks=30, is_tested=True)]))) == [
        Todo("hold_labels", 30, "Hold back the labels of 30 tasks.")
    ]
    # Where the latest period is tested and passes, only the periods that fail are held.
    assert todos.held([*periods, Scope(n_tasks=90, is_tested=False)]) == periods


def listed(found):
    return [(each.code, each.n, each.todo.rpartition(": ")[2]) for each in found]


def test_the_most_contradicted_control_comes_first():
    suspects = [SuspectControl("a", 0.4), SuspectControl("c", 0.3), SuspectControl("b", 0.1 + 0.2)]
    assert listed(todos.check_controls(suspects)) == [("check_controls", 3, "b, c, a.")]
    assert not list(todos.check_controls([]))


def test_each_worker_stands_once_and_the_busiest_first():
    people = [
        Person("a", 1, "remove", True),
        Person("b", 2, "remove"),
        Person("c", 3, "retrain", True),
        Person("d", 4, "keep", True),
        Person("e", 5, "keep"),
    ]
    assert listed(todos.talk_to_workers(people)) == [
        ("remove_workers", 2, "b, a."),
        ("retrain_workers", 1, "c."),
        ("flagged_workers", 1, "d."),
    ]


@pytest.mark.parametrize(("n", "end"), [(20, "w19."), (21, "w19 and 1 more.")])
def test_twenty_workers_are_named(n, end):
    (found,) = todos.talk_to_workers(Person(f"w{i:02}", 1, "remove") for i in range(n))
    assert found.todo.endswith(end)


FALL = Change(scope_key=3, difference=-0.1, cause="drift")


@pytest.mark.parametrize(
    ("alerts", "expected"),
    [
        ([FALL, FALL._replace(is_level=True, people="Ann left.")], ["quality fell in w2. Ann left."]),
        ([FALL._replace(difference=0.1)], []),
        ([FALL._replace(difference=0.1, is_level=True)], ["the answers shifted in w2."]),
        ([FALL, FALL._replace(cause="judge")], ["quality fell in w2.", "a model changed in w2."]),
        ([FALL._replace(scope_key=2)], []),
        ([FALL._replace(scope_key=2, is_unrecovered=True)], ["quality fell in w1."]),
    ],
)
def test_recent_and_lasting_changes_are_looked_into(alerts, expected):
    periods = {2: Scope(2, period="w1", n_tasks=9), 3: Scope(3, period="w2", n_tasks=9, is_recent=True)}
    assert list(todos.look_into_changes(alerts, periods)) == [
        Todo("look_into_change", 9, f"Find out why {text}") for text in expected
    ]


def test_a_slice_that_is_weak_twice_is_one_todo():
    weak = Scope(5, slice="language", slice_value="de", n_votes=40)
    (found,) = todos.look_into_slices([weak, weak])
    assert found[:2] == ("weak_slice", 40) and 'language "de"' in found.todo


def test_queues_add_up_over_questions_but_comparisons_do_not():
    queued = [
        Queued("relabel", 2),
        Queued("relabel", 3, question="b"),
        Queued("expert_audit", 1),
        Queued("spot_check", 9),
        Queued("comparison", 4, question="b"),
    ]
    found = list(todos.send_queues(queued))
    assert [(each.code, each.n, each.question) for each in found] == [
        ("send_expert_audit", 1, None),
        ("send_relabel", 5, None),
        ("send_comparison", 4, "b"),
    ]
    assert all(
        words in each.todo for words, each in zip([" 1 task,", " 5 tasks ", " 4 pairs "], found, strict=True)
    )


def test_five_weak_options_are_named():
    alphas = {("votes", "krippendorff_alpha", key): estimate(key / 100) for key in range(6)}
    found = Figures(OPTIONS, alphas, labels=dict(enumerate("abcdef")))
    assert [each.diagnosis for each in KINDS["multi_select"].findings(found)] == [
        'Workers agree little on "a", "b", "c", "d", "e".'
    ]
