"""The summary that a build prints."""

from dataclasses import replace
from math import nan

import pytest
from rule_cases import built_in, estimate, figures, gate

from aq_lib.checks.problem import Problem
from aq_lib.figures import Estimate, Gate, Lead, Scope, SideBias
from aq_lib.review.judges import JudgeScores
from aq_lib.review.leaders import Contestant
from aq_lib.review.summary import Card, Entry, metric_line, summary_of
from aq_lib.review.todos import Todo


def entry(project="p", status="pass", question="label", latest=None, outcomes=None, judges=(), **given):
    own = figures(
        Scope(project=project, question=question, n_tasks=1000, n_votes=3000, n_control=50), **given
    )
    return Entry(
        Card(1, status, "experts", "Why.", "How.", None, None, latest and "w9", latest),
        own,
        own,
        outcomes or {},
        judges,
    )


def lines(text):
    """Without the padding."""
    return [" ".join(line.split()) for line in text.splitlines() if line]


def opening(*entries):
    return lines(summary_of("Title", entries, {}, []).opening)[1:]


def test_a_question_shows_its_figures_with_their_gates():
    found = entry(
        latest="fail",
        outcomes={"vote": 3000, "control": 50, "skipped": 2, "rejected": 1200},
        fleiss_kappa=estimate(0.5, 0.45, 0.55),
        control_accuracy=Estimate(null_reason="no controls"),
        control_mcc=Estimate(null_reason="no controls"),
        shipped_accuracy=Estimate(null_reason="no audit"),
        gates=[
            built_in("fleiss_kappa", threshold=0.4),
            gate("shipped_accuracy", "inconclusive", 0.9),
            Gate("max_age_days", "pass", 7, 3, is_upper_limit=True),
        ],
    )
    assert opening(found) == [
        "p, period all: PASS, by an expert audit (1,000 tasks, 3,000 votes, 50 control answers)",
        "Diagnosis: Why.",
        "Advice: How.",
        "Latest period, w9: FAIL",
        "shipped_accuracy no audit inconclusive (limit 0.9)",
        "fleiss_kappa 0.5000 [0.450, 0.550] pass (built-in limit 0.4)",
        "max_age_days 3 pass (limit 7)",
        "Not measured (no controls): control_accuracy, control_mcc",
        "Rows set aside: 1,200 rejected, 2 skipped",
    ]


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (None, ""),
        (Gate("x", "fail", 0.1, is_upper_limit=True), " fail (upper limit 0.1)"),
        (Gate("x", "fail", 0.9, is_decisive=False), " fail (limit 0.9), outranked"),
        (Gate("x", "pass", 0.1, is_decisive=False), " pass (limit 0.1)"),
    ],
)
def test_a_line_says_what_kind_of_limit_it_has(own, expected):
    assert lines(metric_line("x", Estimate(0.5, nan, 0.6), own)) == [f"x 0.5000{expected}"]


def test_the_worst_projects_come_first():
    found = opening(
        entry("a"),
        entry("b", latest="pass"),
        entry("c", latest="fail"),
        entry("d", "inconclusive"),
        entry("e", "fail"),
    )
    assert [line[0] for line in found if ", period" in line] == list("edcba")


def test_a_form_has_a_line_for_each_question_with_its_worst_gate():
    own = [
        gate("consistency", threshold=0.4),
        gate("mv_mcc", "fail", 0.6),
        built_in("fleiss_kappa", "fail", is_decisive=False),
    ]
    assert opening(
        entry(question="a"), entry(status="fail", question="b", gates=own, outcomes={"skipped": 2})
    ) == [
        "p, period all: FAIL (1 of 2 questions pass)",
        "b choice FAIL, by an expert audit mv_mcc 0.5000 fail (limit 0.6)",
        "a choice PASS, by an expert audit No gate can be measured.",
        "b: Why. How. 1,000 tasks, 3,000 votes. Rows set aside: 2 skipped.",
        "a: Why. How. 1,000 tasks, 3,000 votes. Rows set aside: none.",
    ]


@pytest.mark.parametrize(("n", "closing"), [(20, []), (21, ["1 more projects"])])
def test_twenty_projects_are_shown(n, closing):
    found = summary_of("Title", [entry(f"p{i}") for i in range(n)], {}, [])
    assert (found.opening.count(", period"), found.todos) == (20, "")
    assert [line.partition(",")[0] for line in lines(found.closing)] == closing


def test_five_todos_are_taken_from_the_projects_in_turn():
    todos = {"a": [Todo("x", 1, f"A{i}") for i in range(9)], "b": [Todo("x", 1, "B0", "tone")]}
    found = summary_of("Title", [entry("a"), entry("b")], todos, [])
    assert lines(found.todos)[1:] == ["- a: A0", "- b, tone: B0", "- a: A1", "- a: A2", "- a: A3"]


def test_what_blocks_comes_first_and_what_is_accepted_is_left_out():
    problems = [
        Problem("w", "warning", "B.", 0, "p", "label"),
        Problem("h", "hint", "A."),
        Problem("d", "doubt", "C.", 0, "p", "tone", blocks_pass=True),
        Problem("x", "doubt", "D.", is_accepted=True),
    ]
    assert lines(summary_of("Title", [entry()], {}, problems).closing) == [
        "Blocks a pass (d, in tone): C.",
        "Hint (h): A.",
        "Warning (w): B.",
    ]
    assert len(lines(summary_of("Title", [], {}, problems[:1] * 21).closing)) == 20


def test_control_characters_do_not_reach_the_terminal():
    assert opening(entry("a\x1b[2Jb\x9b", question="tone"))[0].startswith("a [2Jb , question tone, period")


def test_the_leaders_come_first_with_the_top_five():
    table = [Contestant(name, 7 - n, 1, 7, 0.5, 0, 1, 0.6) for n, name in enumerate("abcdefg")]
    own = replace(entry(lead=Lead(label="pass", is_of_systems=True)), leaders="So.", contestants=table)
    ranks = [
        f"Rank {n} (1 to 7): {name}, 50% [0%, 100%], where the model says 60%"
        for n, name in enumerate("gfedc", 1)
    ]
    assert opening(own)[1:8] == ["So.", *ranks, "2 more are in aq_systems."]


@pytest.mark.parametrize(
    ("changes", "bias", "expected"),
    [
        ({}, SideBias(0.3), "experts: accuracy 0.900. Can stand in: So. It cannot on de. Rows"),
        (
            {"can_stand_in": "no"},
            SideBias(0.3, is_biased=True),
            "experts: accuracy 0.900. Cannot stand in: So. It favours the left item.",
        ),
        (
            {"reference": "verdict", "leniency": 0.25, "spearman": 0.5, "weak_slices": None},
            SideBias(-0.3, is_biased=True),
            "people: spearman 0.500, leniency 0.250. Can stand in: So. It favours the right item.",
        ),
    ],
)
def test_a_judge_is_shown_with_its_verdict(changes, bias, expected):
    judge = JudgeScores(n=40, accuracy=0.9, can_stand_in="yes", stand_in_reason="So.", weak_slices="de")
    found = " ".join(opening(entry(judges=[("gpt", judge._replace(**changes), bias)])))
    assert f"Judge gpt, on 40 tasks against the {expected}" in found


def test_a_form_counts_the_questions_that_pass():
    assert "(2 of 2 questions pass)" in opening(entry(question="a"), entry(question="b"))[0]


def test_the_gate_of_a_form_is_shown_with_its_own_value():
    own = [gate("consistency", threshold=0.4, value=0.9), gate("mv_mcc", "fail", 0.6)]
    assert "mv_mcc 0.5000 fail" in opening(entry(question="a", gates=own), entry(question="b"))[1]


def test_judges_are_listed_by_name():
    judge = JudgeScores(can_stand_in="no")
    found = opening(
        entry(judges=[("b", judge._replace(n=1), SideBias()), ("a", judge._replace(n=2), SideBias())])
    )
    assert [line[:7] for line in found if line.startswith("Judge")] == ["Judge a", "Judge b"]


def test_a_long_id_is_not_broken_over_lines():
    assert "x" * 200 in summary_of("Title", [entry()], {"p": [Todo("x", 1, "x" * 200)]}, []).todos
