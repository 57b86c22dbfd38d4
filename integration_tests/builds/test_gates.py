"""Each gate passes, fails and is inconclusive, and only the right ones stop the build."""

import shutil

import pandas as pd
import pytest

from cases import MARTS, controls, experts, projects, stack, votes
from harness import build

COLUMNS = {
    "control_accuracy": ("vote_vs_control", "accuracy"),
    "control_mcc": ("vote_vs_control", "mcc"),
    "expert_accuracy": ("verdict_vs_expert", "accuracy"),
    "expert_mcc": ("verdict_vs_expert", "mcc"),
    "mv_accuracy": ("vote_vs_verdict", "accuracy"),
    "mv_mcc": ("vote_vs_verdict", "mcc"),
    "fleiss_kappa": ("votes", "fleiss_kappa"),
    "krippendorff_alpha": ("votes", "krippendorff_alpha"),
    "consistency": ("votes", "consistency"),
    "credibility": ("votes", "credibility"),
}
PER_LABEL = {
    f"{prefix}_{metric}": (COLUMNS[f"{prefix}_mcc"][0], metric, "a")
    for prefix in ("control", "expert", "mv")
    for metric in ("precision", "recall")
}
GATES = COLUMNS | {f"{gate}:a": source for gate, source in PER_LABEL.items()}


def good(pairs):
    return stack(votes(["aaa", "bbb"] * pairs), controls("ab" * pairs, "ab" * pairs))


def bad(pairs):
    tasks = ["aab", "bba", "aba", "bab", "baa", "abb"] * (pairs // 3)
    return stack(votes(tasks), controls("ab" * pairs, "aabb" * (pairs // 2)))


def statuses(built, project, period="all"):
    return built.rows("aq_gates", project=project, period=period).set_index("gate")["status"].to_dict()


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    """A limit of 0.9 on everything: perfect work proves it with 300 tasks, and cannot with two."""
    limits = dict.fromkeys(COLUMNS, 0.9) | {gate: {"a": 0.9} for gate in PER_LABEL}
    answers = {"pass": good(150), "fail": bad(150), "inconclusive": good(1), "lenient": bad(150)}
    labels = {"pass": "ab" * 150, "fail": "aabb" * 75, "inconclusive": "ab"}
    return build(
        tmp_path_factory.mktemp("limited"),
        aq_annotations=projects(answers),
        aq_expert_labels=projects({name: experts(each) for name, each in labels.items()}),
        aq_gates=limits | {"projects": {"lenient": {"control_accuracy": 0.3, "consistency": None}}},
    )


@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("status", ["pass", "fail", "inconclusive"])
def test_gate_judges_its_metrics_interval(limited, gate, status):
    row = limited.row("aq_gates", project=status, period="all", gate=gate)
    assert (row["status"], row["threshold"]) == (status, 0.9)
    figures = ["value", "ci_low", "ci_high"]
    assert list(row[figures]) == list(limited.metric(status, *GATES[gate])[figures])


@pytest.mark.parametrize("status", ["pass", "fail", "inconclusive"])
def test_scorecard_shows_the_metrics_and_the_worst_status(limited, status):
    card = limited.row("aq_scorecard", project=status, period="all")
    assert card["status"] == status
    assert list(card[list(COLUMNS)]) == [
        limited.metric(status, *source)["value"] for source in COLUMNS.values()
    ]


def test_a_project_overrides_only_the_limits_it_names(limited):
    gates = statuses(limited, "lenient")
    assert (gates["control_accuracy"], gates["control_mcc"]) == ("pass", "fail")
    assert "consistency" not in gates
    assert limited.row("aq_scorecard", project="lenient", period="all")["status"] == "fail"


def test_a_limit_that_cannot_be_measured_is_inconclusive(limited):
    assert statuses(limited, "lenient")["expert_accuracy"] == "inconclusive"


def test_a_failed_gate_fails_the_build_but_skips_no_mart(limited):
    assert limited.returncode == 1
    assert limited.status("aq_gates_hold") == "fail"
    assert {limited.status(mart) for mart in MARTS} == {"success"}


def test_the_summary_is_printed_even_when_a_gate_fails(limited):
    assert "fail, period all: FAIL" in limited.output
    assert "expert_recall:a" in limited.output


def on(day, rows):
    return rows.assign(submitted_at=f"{day} 12:00:00", task_id=day + rows["task_id"])


MONTHLY = {
    "aq_annotations": projects(
        {
            "recovered": stack(
                on("2025-01-31", bad(300)), on("2025-02-28", good(50)), on("2025-03-01", bad(60))
            ),
            "poor": on("2025-02-01", bad(150)),
            "small": on("2025-02-01", good(1)),
            "no_controls": on("2025-02-01", votes(["aaa", "bbb"] * 50)),
            "unmeasurable": on("2025-02-01", votes("a,b")),
            "switched_off": on("2025-02-01", bad(6)),
        }
    ),
    "aq_gates": {
        "projects": {
            "recovered": {"control_accuracy": 0.8},
            "small": {"control_accuracy": 0.8},
            "switched_off": {"fleiss_kappa": None},
        }
    },
    "aq_period": "month",
    "aq_gate_period": "latest",
    "aq_as_of": "2025-03-02",
    "aq_print_summary": False,
}


@pytest.fixture(scope="module")
def monthly(tmp_path_factory):
    return build(tmp_path_factory.mktemp("monthly"), **MONTHLY)


def test_latest_reads_the_last_complete_period(monthly):
    gates = monthly.rows("aq_gates", project="recovered", gate="control_accuracy").set_index("period")
    assert gates["status"].to_dict() == {
        "2025-01-01": "fail",
        "2025-02-01": "pass",
        "2025-03-01": "fail",
        "all": "fail",
    }
    assert list(gates.index[gates["is_tested"]]) == ["2025-02-01"]


def test_built_in_limits_and_inconclusive_gates_only_warn(monthly):
    poor = monthly.rows("aq_gates", project="poor", period="2025-02-01").set_index("gate")
    assert poor["threshold"].to_dict() == {"control_accuracy": 0.8, "fleiss_kappa": 0.4, "consistency": 0.9}
    assert set(poor["status"]) == {"fail"}
    assert statuses(monthly, "small", "2025-02-01")["control_accuracy"] == "inconclusive"
    assert (monthly.returncode, monthly.status("aq_gates_are_conclusive")) == (0, "warn")


def test_built_in_limits_apply_where_measurable_and_not_switched_off(monthly):
    assert statuses(monthly, "no_controls") == {"fleiss_kappa": "pass", "consistency": "pass"}
    assert set(statuses(monthly, "switched_off")) == {"control_accuracy", "consistency"}
    card = monthly.row("aq_scorecard", project="unmeasurable", period="all")
    assert card["status"] == "inconclusive"
    assert pd.isna(card["fleiss_kappa"])


def test_the_summary_can_be_turned_off(monthly):
    assert "no_controls" not in monthly.output


def test_strict_fails_on_an_inconclusive_limit(monthly, tmp_path):
    shutil.copy(monthly.database, tmp_path)
    strict = build(tmp_path, ("build", "--select", "aq_gates+"), **MONTHLY, aq_strict=True)
    assert (strict.returncode, strict.status("aq_gates_hold")) == (1, "fail")
    assert "Got 1 result, configured to fail" in strict.output
