"""Control health and the scorecard's diagnosis, on simulated projects that each have one known trouble."""

from itertools import cycle, islice

import pandas as pd
import pytest

from cases import experts, projects, stack, votes
from harness import Build, build


def tasks(patterns: str, count: int = 200, prefix: str = "t") -> pd.DataFrame:
    """The patterns over and over, rotated so that the workers take turns to dissent."""
    rows = enumerate(islice(cycle(patterns.split(",")), count))
    return votes([row[task % len(row) :] + row[: task % len(row)] for task, row in rows], prefix)


def controls(patterns: str, right: str = "ab", count: int = 40, prefix: str = "c") -> pd.DataFrame:
    rows = tasks(patterns, count, prefix)
    return rows.assign(control_label=[right[task % len(right)] for task in pd.factorize(rows["task_id"])[0]])


def met_twice(rows: pd.DataFrame) -> pd.DataFrame:
    return stack(rows.assign(submitted_at="2026-01-05 09:00"), rows.assign(submitted_at="2026-01-05 10:00"))


# Kappa is 0.6 and -0.2; as controls, they are answered 90% and 60% right.
GOOD, POOR = "aaaaa,bbbbb,aaaab,bbbba", "aaabb,bbbaa"
HEALTHY = stack(tasks(GOOD), controls(GOOD))
SPAMMER = tasks(GOOD, 40).query("worker_id == 'w0'").assign(worker_id="spammer", label="a")

CASES = {
    "one_answer": tasks("aaa"),
    "thin": tasks(GOOD, 19),
    "suspect": stack(HEALTHY, controls("aabbb,bbaaa", count=6, prefix="wrong")),
    "unclear": stack(tasks(GOOD), controls(POOR)),
    "weak disagree": stack(tasks(POOR), controls(POOR)),
    "easy": stack(tasks(POOR), controls(GOOD)),
    "overruled": HEALTHY,
    "unstable": stack(HEALTHY, tasks("aaaaa,aaaaa,bbbbb,bbbbb").assign(round="2")),
    "flagged": stack(HEALTHY, SPAMMER),
    "ties": stack(tasks("aaaa,bbbb,aaaa,bbbb,aabb"), controls(GOOD)),
    "all_right": stack(tasks(GOOD), controls(f"{'a' * 10},{'b' * 10}")),
    "overexposed": stack(tasks(GOOD), met_twice(controls(GOOD))),
    "unlike": stack(tasks(GOOD), controls("aaaaa,aaaab", right="a")),
    "unmeasured": tasks(GOOD),
    "barely disagree": stack(tasks(POOR), controls("a", count=1)),
    "missed": HEALTHY,
    "guesser": stack(HEALTHY, tasks("a,a,b,b").assign(worker_id="guesser")),
    "unchecked": HEALTHY,
    "borderline": stack(tasks(GOOD), controls("aaaab,bbbba")),
    # 93% right, against a limit of 0.97.
    "strict controls": stack(tasks(GOOD), controls("aaaaa,bbbbb,aaaab,bbbbb,aaaaa,bbbba", count=300)),
    "strict experts": stack(tasks(GOOD, 600), controls(GOOD)),
    "healthy": HEALTHY,
    "rare": stack(tasks("aaaaa," * 17 + "aaaab,aaabb,aaaab,aabbb", 420), controls("aaaaa,aaaab", right="a")),
    "half missed": HEALTHY,
}
# The codes that each should get, most urgent first.
FINDINGS = {
    "thin": ["thin_evidence"],
    "suspect": ["suspect_controls", "open_gate"],
    "unclear": ["crowd_against_controls", "failed_gate"],
    "easy": ["controls_easier_than_tasks", "failed_gate"],
    "overruled": ["low_shipped_accuracy", "low_expert_accuracy", "open_gate"],
    "unstable": ["unstable_verdicts"],
    "flagged": ["flagged_workers", "guessing_workers"],
    "ties": ["many_ties", "open_gate"],
    "all_right": ["controls_too_easy"],
    "overexposed": ["controls_overexposed"],
    "unlike": ["controls_unlike_tasks"],
    "unmeasured": ["accuracy_unmeasured"],
    "missed": ["missed_class"],
    "guesser": ["guessing_workers", "open_gate"],
    "unchecked": ["unmeasured_gate"],
    "one_answer": ["one_answer"],
    "weak disagree": ["low_control_accuracy", "low_agreement", "failed_gate"],
    "barely disagree": ["low_agreement", "accuracy_unmeasured", "failed_gate"],
    "borderline": ["open_gate"],
    "strict controls": ["low_control_accuracy", "failed_gate"],
    "strict experts": ["low_expert_accuracy", "failed_gate"],
    "healthy": [],
    "rare": ["rare_class", "failed_gate"],
    "half missed": ["low_expert_accuracy", "missed_class", "open_gate"],
}
# The figures that a diagnosis quotes.
QUOTED = {
    "suspect": "6 of 46",
    "flagged": "1 worker shows",
    "ties": "split evenly on 20% of the tasks",
    "overexposed": "40 controls",
    "missed": '100% of the tasks that experts call "c"',
    "guesser": "1 worker cannot",
    "unmeasured": "is unmeasured",
    "barely disagree": "is barely measured",
    "unchecked": "longitudinal_kappa (no task was annotated again)",
    "unclear": "limit: control_accuracy is",
    "borderline": "limit: control_accuracy is",
    "rare": '"b" is rare, at 5%',
    "half missed": '50% of the tasks that experts call "a"',
    "healthy": "No sign of trouble.",
}
# Answers to a control whose label is a, and the flag that they should raise.
CONTROLS = {
    "aabbb": "is_suspect",
    "abbb": None,
    "aaabbb": None,
    "aaabbcc": None,
    "a" * 10: "is_too_easy",
    "a" * 9: None,
    "a" * 10 + "b": None,
    "aaaab": "is_overexposed",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> Build:
    health = votes(CONTROLS).assign(control_label="a")
    is_repeated = health["task_id"] == f"t{len(CONTROLS) - 1}"
    others = {
        "untimed": stack(tasks(GOOD), votes(["-"] * 100, "late").assign(status="expired")),
        "health": stack(health[~is_repeated], met_twice(health[is_repeated])),
        "nine_of_ten": controls("a," * 9 + "b", right="a", count=10),
        "eight_thousand": controls("a,a,a,a,b", right="a", count=10_000),
        "nine_thousand": controls("a," * 9 + "b", right="a", count=10_000),
    }
    return build(
        tmp_path_factory.mktemp("diagnosis"),
        ["run"],
        aq_annotations=projects(CASES | others),
        aq_expert_labels=projects(
            {
                "overruled": experts("abaa" * 25),
                "half missed": experts("a" * 120),
                "missed": experts("ab" * 45 + "c" * 10),
                "strict experts": experts(("ab" * 14 + "ba") * 20),
            }
        ),
        aq_gates={
            "projects": {
                "unchecked": {"longitudinal_kappa": 0.6},
                "strict controls": {"control_accuracy": 0.97},
                "strict experts": {"expert_accuracy": 0.97},
            }
        },
    ).succeeded()


@pytest.mark.parametrize("project", CASES)
def test_a_trouble_gets_its_own_diagnosis_and_no_other(built: Build, project: str) -> None:
    card = built.row("aq_scorecard", project=project, period="all")
    assert ([] if pd.isna(card["finding_codes"]) else card["finding_codes"].split(",")) == FINDINGS[project]
    assert card["advice"].count(".") >= len(FINDINGS[project])


@pytest.mark.parametrize("project", QUOTED)
def test_the_diagnosis_quotes_its_figures(built: Build, project: str) -> None:
    assert QUOTED[project] in built.row("aq_scorecard", project=project, period="all")["diagnosis"]


def test_the_advice_asks_for_what_is_short(built: Build) -> None:
    assert "More control tasks" in built.row("aq_scorecard", project="borderline", period="all")["advice"]


@pytest.mark.parametrize(("task", "answers"), list(enumerate(CONTROLS)))
def test_control_health(built: Build, task: int, answers: str) -> None:
    row = built.row("aq_control_tasks", project="health", task_id=f"t{task}")
    assert row["n_answers"] == len(answers)
    assert row["accuracy"] == pytest.approx(answers.count("a") / len(answers))
    raised = {flag for flag in ("is_suspect", "is_too_easy", "is_overexposed") if row[flag]}
    assert raised == {CONTROLS[answers]} - {None}
    assert row["commonest_answer"] == max("abc", key=answers.count)
    assert row["n_repeats"] == (len(answers) if CONTROLS[answers] == "is_overexposed" else 0)


def test_a_lone_overdue_worker_is_flagged_without_times(built: Build) -> None:
    flagged = built.rows("aq_workers", project="untimed", period="all", is_often_overdue=True)
    assert list(flagged["worker_id"]) == ["w0"]


def test_control_mix_distance_is_the_share_that_would_have_to_change_class(built: Build) -> None:
    distance = built.rows("aq_scorecard", period="all").set_index("project")["control_mix_distance"]
    assert list(distance[["healthy", "unlike"]]) == [0, 0.5]
    assert pd.isna(distance["unmeasured"])


@pytest.mark.parametrize(
    ("project", "outcome"), [("nine_of_ten", "no clear difference"), ("nine_thousand", "higher")]
)
def test_compare_needs_more_than_ten_answers(built: Build, project: str, outcome: str) -> None:
    arguments = f"{{project: {project}, other_project: eight_thousand}}"
    done = build(built.directory, ["run-operation", "aq_compare", "--args", arguments]).succeeded()
    (line,) = (line for line in done.output.splitlines() if "control_accuracy" in line)
    assert "0.9000 against  0.8000" in line
    assert line.endswith(outcome)
