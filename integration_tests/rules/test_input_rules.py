"""The checks of the input, as docs/reference/warnings.md, docs/audits.md and docs/forms.md state them."""

from math import nan

import pytest

from aq_lib.checks import experts, optional
from aq_lib.checks.everything import Input, with_consequence
from aq_lib.checks.optional import LabelRow
from aq_lib.checks.problem import WARNING_CODES, Problem, Tally
from aq_lib.figures import Audit, Question, Worker
from aq_lib.settings import Limit, Settings

ERROR, DOUBT, WARNING, HINT = "error", "doubt", "warning", "hint"


def tally(fact, n=1, n_among=0, n_all=0, **given):
    return Tally(fact, n, n_among, n_all, **{"question_key": 1} | given)


def outcomes(**counts):
    """Of 1,000 rows. The rest are votes."""
    return [
        tally("outcome", n, name=name)
        for name, n in ({"vote": 1000 - sum(counts.values())} | counts).items()
        if n
    ]


def problems(*tallies, questions=None, workers=(), **settings):
    if not any(each.fact == "outcome" for each in tallies):
        tallies = (*tallies, *outcomes())
    team = [Worker(key, name) for key, name in enumerate(workers, 1)]
    return list(Input(tallies, questions or [Question()], team, Settings(**settings)).problems())


def brief(found):
    found = list(found)
    assert all(each.message and (each.severity == ERROR) != (each.code in WARNING_CODES) for each in found)
    return [(each.code, each.severity, each.n_rows) for each in found]


def later_votes(n, n_among):
    return [tally("votes_without_first_round", n, n_among)]


def twins(n, n_tasks):
    return [tally("twin_ids", n, name="task"), tally("tasks", n_tasks)]


def unmatched(n):
    return [tally("unmatched_expert", n), tally("expert_sample", 100 - n, name="random")]


def refused(n):
    return [*outcomes(undeclared_label=n), tally("refused_label", n, name="x")]


def hits(n):
    return [tally("same_content", n, 100), tally("layout", name="Amazon MTurk")]


@pytest.mark.parametrize(
    ("code", "on", "off", "n_rows"),
    [
        ("repeated_answers", outcomes(conflicting=51), outcomes(conflicting=50), 51),
        ("repeated_answers", outcomes(conflicting=1, superseded=200), outcomes(superseded=200), 201),
        ("missing_ids", outcomes(missing_id=201), outcomes(missing_id=200), 201),
        # Rows that were never a person's answer are in no share.
        ("missing_ids", outcomes(missing_id=101, model_vote=500), outcomes(missing_id=100, expired=500), 101),
        ("work_set_aside", outcomes(rejected=201, skipped=200), outcomes(rejected=200, skipped=200), 401),
        ("empty_answers", [tally("blank", 21, 100)], [tally("blank", 20, 100)], 21),
        ("republished_tasks", hits(21), hits(20), 21),
        ("id_spellings", twins(51, 1000), twins(50, 1000), 51),
        ("id_spellings", twins(3, 10), twins(2, 10), 3),
        ("id_spellings", [tally("twin_ids", name="worker")], twins(1, 1), 1),
        ("label_of_one_worker", [tally("lone_label", 21, 100, 110)], [tally("lone_label", 20, 100, 110)], 21),
        ("label_of_one_worker", [tally("lone_label", 10, 10, 20)], [tally("lone_label", 9, 10, 20)], 10),
        ("label_of_one_worker", [tally("lone_label", 10, 10, 20)], [tally("lone_label", 10, 10, 19)], 10),
    ],
)
def test_a_doubt_starts_just_over_its_share(code, on, off, n_rows):
    assert brief(problems(*on)) == [(code, DOUBT, n_rows)]
    assert not problems(*off)


@pytest.mark.parametrize(
    ("code", "make", "edge", "severity"),
    [
        ("no_first_round", lambda n: later_votes(n, 900), 200, DOUBT),
        ("no_first_round", lambda n: later_votes(n, n), 50, DOUBT),
        ("no_first_round", lambda n: later_votes(n, 200), 100, DOUBT),
        ("unmatched_expert_labels", unmatched, 20, DOUBT),
        ("undeclared_labels", refused, 50, ERROR),
    ],
)
def test_a_warning_grows_grave_just_over_its_share(code, make, edge, severity):
    assert brief(problems(*make(edge))) == [(code, WARNING, edge)]
    assert [(each.code, each.severity, each.n_rows) for each in problems(*make(edge + 1))] == [
        (code, severity, edge + 1)
    ]


@pytest.mark.parametrize(
    ("tallies", "words"),
    [
        (outcomes(superseded=250), "25% of"),
        (outcomes(missing_id=250), "25% of"),
        (outcomes(skipped=450), "45% of"),
        ([tally("blank", 30, 120)], "25% of"),
        (refused(250), " 25.0% of"),
    ],
)
def test_a_message_gives_the_share_of_the_rows(tallies, words):
    (found,) = problems(*tallies)
    assert words in found.message


@pytest.mark.parametrize(
    ("fact", "code", "severity"),
    [
        ("stray_time", "stray_times", DOUBT),
        ("rounded_id", "rounded_ids", DOUBT),
        ("layout_doubt", "layout_in_doubt", DOUBT),
        ("expert_order_unknown", "expert_order_unknown", DOUBT),
        ("unknown_status", "unknown_status", WARNING),
        ("round_overruled", "targeted_in_later_round", WARNING),
        ("experts_conflict", "conflicting_expert_labels", WARNING),
        ("late_repeat", "late_repeats", HINT),
        ("unnamed_items", "unnamed_items", HINT),
    ],
)
def test_one_odd_row_is_enough_and_concerns_its_own_question(fact, code, severity):
    questions = [Question(), Question(2, "p", "q")]
    found = problems(
        tally(fact, example="x", question_key=None, project="p", question="q"), questions=questions
    )
    assert brief(found) == [(code, severity, 1)]
    assert (found[0].project, found[0].question) == ("p", "q")


@pytest.mark.parametrize(
    ("fact", "most", "code"),
    [
        ("items", 2000, "too_many_items"),
        ("slice_values", 1000, "too_many_slice_values"),
        ("sets", 50_000, "too_many_sets"),
    ],
)
def test_one_over_a_documented_maximum_stops_the_build(fact, most, code):
    questions = [Question(kind="multi_select")]
    assert brief(problems(tally(fact, most + 1), questions=questions)) == [(code, ERROR, 0)]
    assert not problems(tally(fact, most), questions=questions)


def named(*names):
    return [Question(key, question=str(name)) for key, name in enumerate(names, 1)]


def skills(*values, name="ann", project=None):
    return [Tally("skill", name=name, example=value, project=project) for value in values]


@pytest.mark.parametrize(
    ("tallies", "given", "code"),
    [
        ([tally("fault", example="Bad.")], {}, "unreadable_value"),
        ([tally("batch_named_all", project="default")], {}, "batch_named_all"),
        ([tally("expert_sample", name="gold")], {}, "unknown_sample"),
        ([tally("expert_sample", name="targeted")], {}, None),
        (outcomes(control=1000), {}, None),
        (outcomes(model_vote=1000), {}, None),
        ([], {"questions": named(*range(201))}, "too_many_questions"),
        ([], {"questions": named(*range(200))}, None),
        ([], {"questions": named("Tone", "tone")}, "question_spellings"),
        ([], {"gates": [Limit("mae", 1, project="other")]}, "unknown_project"),
        ([], {"gates": [Limit("mae", 1, question="other")]}, "unknown_question"),
        ([], {"gates": [Limit("mae", 1), Limit("mae", 1, None, "default", "label")]}, None),
        *[(skills(value), {"workers": ["ann"]}, "skill_out_of_range") for value in ("1.01", "-0.01", "85%")],
        *[(skills(*values), {"workers": ["ann"]}, None) for values in (["0"], ["1", "1.0"])],
        (skills("0.5", "0.6"), {"workers": ["ann"]}, "several_skills"),
    ],
)
def test_input_that_cannot_be_meant_stops_the_build(tallies, given, code):
    assert brief(problems(*tallies, **given)) == ([(code, ERROR, 0)] if code else [])


def test_a_question_that_no_row_answers_stops_the_build():
    settings = Settings(questions={"*": {}, "label": {}, "tone": {}})
    assert brief(Input(outcomes(), [Question()], [], settings).problems()) == [("absent_question", ERROR, 0)]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ([], "it is empty."),
        (["duplicate", "duplicate"], ": 6 duplicate. The rows repeat"),
        (["no_label"], "3 no_label. Each row needs"),
    ],
)
def test_input_without_a_usable_row_names_the_likely_cause(names, words):
    found = list(Input([tally("outcome", 3, name=name) for name in names], [], [], Settings()).problems())
    assert brief(found) == [("no_usable_row", ERROR, 0)] and words in found[0].message


@pytest.mark.parametrize(("period", "lacking"), [("batch", "batch"), ("week", "time")])
def test_periods_need_rows_with_a_date(period, lacking):
    found = problems(period=period)
    assert brief(found) == [("no_periods", WARNING, 0)] and f"has a {lacking}" in found[0].message
    assert not problems(tally("dated"), period=period)


@pytest.mark.parametrize(
    ("project", "n_blank", "severity"),
    [("default", 20, WARNING), ("other", 20, DOUBT), ("default", 21, DOUBT)],
)
def test_empty_answers_do_not_block_beside_a_question_that_is_answered(project, n_blank, severity):
    tallies = tally("blank", 90, 100), tally("blank", n_blank, 100, question_key=2)
    assert brief(problems(*tallies, questions=[Question(), Question(2, project, "b")]))[0] == (
        "empty_answers",
        severity,
        90,
    )


def test_setting_blank_silences_empty_answers():
    settings = Settings(questions={"label": {"says_blank": True}})
    assert not list(Input([*outcomes(), tally("blank", 90, 100)], [Question()], [], settings).problems())


@pytest.mark.parametrize(
    ("layout", "workers", "is_found"),
    [
        ("Prodigy JSON", ["set-1-ann", "set-2-ann"], True),
        ("Prodigy JSON", ["set-ann", "set-bo", "ann"], False),
        ("CSV", ["a-ann", "b-ann"], False),
    ],
)
def test_a_prodigy_annotator_may_be_in_two_sets(layout, workers, is_found):
    assert (
        brief(problems(tally("layout", name=layout), workers=workers))
        == [("worker_in_two_sets", DOUBT, 1)] * is_found
    )


@pytest.mark.parametrize(
    ("project", "question", "expected"),
    [("p", "a", ["pa"]), ("p", "typo", ["pa", "pb"]), ("typo", "a", ["pa", "qa"]), ("q", "b", [])],
)
def test_an_expert_label_with_an_unknown_name_may_be_meant_for_any(project, question, expected):
    questions = [Question(1, "p", "a"), Question(2, "p", "b"), Question(3, "q", "a")]
    found = problems(Tally("unmatched_expert", 1, project=project, question=question), questions=questions)
    assert [each.project + each.question for each in found] == expected


@pytest.mark.parametrize(("sample", "is_found"), [("random", True), ("targeted", False)])
def test_relabelling_beside_a_random_audit_is_a_hint(sample, is_found):
    found = problems(tally("relabelled", 4), tally("expert_sample", name=sample))
    assert brief(found) == [("relabelled_beside_audit", HINT, 4)] * is_found


def test_the_ten_commonest_undeclared_labels_are_listed():
    (found,) = problems(*(tally("refused_label", n, name=f"x{n}") for n in range(1, 12)))
    assert found.n_rows == 65 and '"x11", "x10", "x9"' in found.message


@pytest.mark.parametrize(
    ("severity", "accepted", "expected"),
    [(DOUBT, [], (False, True)), (DOUBT, ["x"], (True, False)), (WARNING, ["y"], (False, False))],
)
def test_only_a_doubt_that_is_not_accepted_blocks(severity, accepted, expected):
    found = with_consequence(Problem("x", severity, ""), Settings(accept_warnings=accepted))
    assert (found.is_accepted, found.blocks_pass) == expected


def test_a_skill_for_the_project_overrides_one_for_all():
    rows = [*skills("0.5"), *skills("0,9", project="p")]
    workers = [Worker(1, "ann", project="p"), Worker(2, "ann", project="q"), Worker(3, "bo")]
    assert optional.given_skills(workers, rows) == [(1, 0.9), (2, 0.5)]
    assert brief(problems(*rows, workers=["bo"])) == [("unmatched_skills", WARNING, 2)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("a", "1"), ("a ", "1.0"), ("b", "2")], []),
        ([("a",), ("b",)], []),
        ([("a", "1"), ("a ", "2")], [("unclear_position", ERROR, 0)]),
        ([("a", "first")], [("unclear_position", ERROR, 0)]),
        ([("a", "1"), ("b",), ("c",)], [("partial_scale", WARNING, 2)]),
    ],
)
def test_a_scale_gives_every_label_one_number(rows, expected):
    assert brief(optional.scale_problems(Question(), [LabelRow(*row) for row in rows])) == expected


def test_declared_labels_are_trimmed_and_take_their_position():
    found = dict(optional.declared_labels([LabelRow(" a", "1,5"), LabelRow("a"), LabelRow("b")]))
    assert found == pytest.approx({"a": 1.5, "b": nan}, nan_ok=True)


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ([], []),
        ([(None, None), ("other", "label")], []),
        ([("other", None)], [("unmatched_labels", WARNING, 1)]),
        ([("default", "label"), (None, "typo")], [("unmatched_question_labels", WARNING, 1)]),
    ],
)
def test_declared_labels_should_apply_to_the_data(places, expected):
    assert (
        brief(optional.unmatched_labels([Question()], [LabelRow("a", None, *each) for each in places]))
        == expected
    )


@pytest.mark.parametrize(("accepted", "words"), [(False, "measure no accuracy"), (True, "They are scored")])
def test_the_warning_says_whether_the_audit_is_scored(accepted, words):
    (found,) = experts.audit_not_random(Audit(1, 100, accepted, difference="more votes"))
    assert (found.severity, found.n_rows) == (DOUBT, 100) and words in found.message


@pytest.mark.parametrize(("n", "is_found"), [(51, True), (50, False)])
def test_a_task_should_be_in_one_cluster(n, is_found):
    assert brief(problems(tally("cluster", n, 1000))) == [("split_clusters", DOUBT, n)] * is_found


@pytest.mark.parametrize(
    ("fact", "words"), [("twin_ids", 'worker "Ann"'), ("unknown_status", 'status "worker"')]
)
def test_a_message_gives_an_example(fact, words):
    (found,) = problems(tally(fact, name="worker", example="Ann"))
    assert words in found.message


@pytest.mark.parametrize(("kind", "outcome"), [("spans", "bad_span"), ("ranking", "bad_ranking")])
def test_answers_that_a_kind_cannot_read_block_a_pass_from_a_twentieth_on(kind, outcome):
    asked = {"questions": [Question(kind=kind)]}
    found = [brief(problems(*outcomes(**{outcome: n}), **asked)) for n in (50, 51)]
    assert found == [[(f"{outcome}s", WARNING, 50)], [(f"{outcome}s", DOUBT, 51)]]
    stop, cause = problems(*outcomes(**{outcome: 1000}), **asked)
    assert stop.code == "no_usable_row" and cause.message in stop.message


@pytest.mark.parametrize(
    ("n_named", "n_systems", "n_labels", "expected"),
    [
        (1000, 200, 50, []),
        (1000, 201, 2, [("too_many_systems", ERROR, 0)]),
        (1000, 2, 51, [("too_many_systems", ERROR, 0)]),
        (0, 0, 51, []),
        (800, 2, 2, [("tasks_without_system", HINT, 200)]),
        (799, 2, 2, [("tasks_without_system", DOUBT, 201)]),
    ],
)
def test_systems_are_limited_and_must_be_named(n_named, n_systems, n_labels, expected):
    assert brief(problems(tally("tasks", 1000, n_named, n_systems), tally("labels", n_labels))) == expected
