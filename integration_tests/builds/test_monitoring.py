"""Rounds, queues and the alert test, on a simulated programme built twice, and on real data."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, norm
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from cases import csv, experts, projects, stack, votes
from harness import ROOT, Build, build
from oracles import close, tie_winner
from simulator import Period, Reannotation, crowd, simulate

WEEK = Period(crowd(10), tasks=500)
COLLAPSE = replace(WEEK, workers=crowd(10, 0.6, 0.7))
# The fifth week starts on 2 February. This date is in the seventh, and 60 days after 20 December.
AS_OF = "2026-02-18"


def programme(periods: list[Period], **options) -> pd.DataFrame:
    return simulate(periods, **options).annotations.astype(str)


REDONE = programme([WEEK] * 6, reannotation=Reannotation(rate=0.5, days=14))
# Two weeks of 4,000 tasks, the first of them old enough to be annotated again.
QUEUED = stack(
    votes(["aaa", "bbb"] * 2000, "old").assign(submitted_at="2025-12-20 23:59"),
    votes(["aaa", "bbb"] * 2000, "new").assign(submitted_at="2025-12-22 00:00"),
    votes(["aaa", "bbb"] * 200, "almost").assign(submitted_at="2025-12-21 00:00"),
)
GAPS = csv("""\
    task_id,worker_id,label,submitted_at,control_label
    short,w0,a,2026-01-05 12:00,
    short,w0,b,2026-01-15 11:59,
    thrice,w0,a,2026-01-05 12:00,
    thrice,w0,b,2026-01-15 12:00,
    thrice,w0,a,2026-01-25 12:00,
    slow,w0,a,2026-01-05 12:00,
    slow,w1,a,2026-01-12 12:00,
    slow,w2,a,2026-01-19 12:00,
    control,w0,a,2026-01-05 12:00,a
    control,w0,b,2026-02-05 12:00,a
    """)
ALERTS = {
    "recent_fall": programme([WEEK] * 5 + [COLLAPSE]),
    "old_fall": programme([WEEK] * 4 + [COLLAPSE] * 5, start="2025-12-15"),
}
PEOPLE = {
    "newcomers": programme([WEEK] * 4 + [replace(WEEK, workers=crowd(7) + crowd(3, 0.5, 0.55, first=11))]),
    "two_drift": programme(
        [WEEK] * 4
        + [replace(WEEK, workers=[replace(one, accuracy=0.4) for one in crowd(10)[:2]] + crowd(10)[2:])]
    ),
    "recovered": programme([WEEK] * 4 + [COLLAPSE] + [WEEK] * 3, start="2025-12-15"),
}
RARE = replace(WEEK, tasks=3000, shares={"no": 0.9, "yes": 0.1})
FEWER_VOTES = {
    "fewer_votes": programme([RARE] * 4 + [replace(RARE, votes=1)]),
    "fewer_votes_other_tasks": programme([RARE] * 4 + [replace(WEEK, votes=1)]),
}
CANDIDATES = stack(
    votes("aaaaa,bbbbb,aaaa,aaaab,aaaaa,aaaaa"), votes(["a"] * 6).tail(1).assign(control_label="a")
)
DEMO, DEMO_EXPERTS = (
    csv((ROOT / "seeds" / f"aq_demo_{name}.csv").read_text(encoding="utf-8"))
    for name in ("annotations", "expert_labels")
)


def queue(built: Build, name: str, project: str = "queued") -> set[str]:
    return set(built.rows("aq_queue", project=project, queue=name)["task_id"])


def half_of(tasks: set[str]) -> list[str]:
    return sorted(tasks)[::2]


@pytest.fixture(scope="module")
def first(tmp_path_factory: pytest.TempPathFactory) -> Build:
    """With a round column and default settings."""
    cases = (
        {"redone": REDONE, "queued": QUEUED, "gaps": GAPS, "candidates": CANDIDATES}
        | ALERTS
        | FEWER_VOTES
        | PEOPLE
    )
    return build(
        tmp_path_factory.mktemp("first"),
        aq_annotations=stack(projects(cases), DEMO),
        aq_expert_labels=stack(projects({"candidates": experts("abaab")}), DEMO_EXPERTS),
        aq_as_of=AS_OF,
        aq_audit_rate=0.05,
    ).succeeded()


@pytest.fixture(scope="module")
def second(tmp_path_factory: pytest.TempPathFactory, first: Build) -> Build:
    """With rounds from gaps and failing on alerts, after a period grew and half of two queues came back."""
    more = votes(["aaa", "bbb"] * 500, "more").assign(submitted_at="2025-12-23 00:00")
    again = QUEUED[QUEUED["task_id"].isin(half_of(queue(first, "reannotation")))].assign(submitted_at=AS_OF)
    audit = pd.DataFrame(
        {"task_id": sorted(queue(first, "expert_audit")), "label": "a", "sample": "targeted"}
    )
    audit.loc[::2, "sample"] = "random"
    cases = {"redone": REDONE.drop(columns="round"), "queued": stack(QUEUED, more, again), "gaps": GAPS}
    return build(
        tmp_path_factory.mktemp("second"),
        aq_annotations=projects(cases | ALERTS),
        aq_expert_labels=projects({"queued": audit}),
        aq_as_of=AS_OF,
        aq_audit_rate=0.05,
        aq_round_gap_days=10,
        aq_fail_on_alert=True,
    )


def check_reannotation(built: Build, project: str, rows: pd.DataFrame, period: str = "all") -> None:
    """Kappa and the confusion matrix of two rounds, against statsmodels and pandas."""
    modes = rows.groupby(["task_id", "round"])["label"].apply(lambda labels: list(labels.mode()))
    winners = [tie_winner(task, tied, number) for (task, number), tied in modes.items()]
    pairs = pd.Series(winners, modes.index).unstack().dropna()
    counts, _ = aggregate_raters(pairs.to_numpy(dtype=str))
    card = built.row("aq_scorecard", project=project, period=period)
    assert card["longitudinal_kappa"] == close(fleiss_kappa(counts))
    cells = built.rows("aq_confusion", project=project, period=period, comparison="reannotation_vs_original")
    counted = cells[cells["n"] > 0].set_index(["reference_label", "assigned_label"])["n"]
    assert counted.to_dict() == pairs.value_counts().to_dict()


def check_self_agreement(built: Build, project: str, rows: pd.DataFrame) -> None:
    pairs = rows.pivot(index=["worker_id", "task_id"], columns="round", values="label").dropna()
    expected = (pairs["1"] == pairs["2"]).groupby("worker_id").mean()
    workers = built.rows("aq_workers", project=project, period="all").set_index("worker_id")
    assert workers["self_agreement"].dropna().to_dict() == close(expected.to_dict())
    assert workers["n_repeated"][expected.index].to_dict() == pairs.groupby("worker_id").size().to_dict()


@pytest.mark.parametrize("name", ["first", "second"], ids=["round column", "gaps"])
def test_reannotation_equals_the_peers(request: pytest.FixtureRequest, name: str) -> None:
    built = request.getfixturevalue(name)
    check_reannotation(built, "redone", REDONE)
    check_self_agreement(built, "redone", REDONE)
    in_first_week = REDONE.groupby("task_id")["submitted_at"].transform("min") < "2026-01-12"
    check_reannotation(built, "redone", REDONE[in_first_week], "2026-01-05")

    counts = pd.crosstab(*(REDONE.loc[REDONE["round"] == "1", column] for column in ("task_id", "label")))
    assert built.metric("redone", "votes", "fleiss_kappa")["value"] == close(fleiss_kappa(counts))


def test_only_a_full_gap_between_a_tasks_votes_starts_a_round(first: Build, second: Build) -> None:
    def rounds(built: Build) -> dict[str, int]:
        return built.rows("aq_tasks", project="gaps").groupby("task_id")["round"].max().to_dict()

    assert rounds(first) == {"short": 1, "slow": 1, "thrice": 1}
    assert rounds(second) == {"short": 1, "slow": 1, "thrice": 3}
    assert second.outcomes("gaps")["control_repeat"] == 1
    # Its rounds say a, b, a: the latest is set against the first.
    assert second.metric("gaps", "reannotation_vs_original", "accuracy")["value"] == 1


def test_late_repeats_suggest_the_gap_setting_until_it_is_set(first: Build, second: Build) -> None:
    assert "14 or more days later (1 times)" in first.output
    assert "set aq_round_gap_days" in first.output
    assert "set aq_round_gap_days" not in second.output


@pytest.mark.parametrize(
    ("name", "prefix"), [("expert_audit", "old"), ("expert_audit", "new"), ("reannotation", "old")]
)
def test_samples_are_drawn_at_their_rate(first: Build, name: str, prefix: str) -> None:
    low, high = binom.interval(0.999, 4000, 0.05)
    assert low <= sum(task.startswith(prefix) for task in queue(first, name)) <= high
    rows = first.rows("aq_queue", project="queued", queue=name)
    assert set(rows["sample"]) == {"random"}
    assert sorted(rows["rank"]) == list(range(1, len(rows) + 1))


def test_the_two_samples_are_independent(first: Build) -> None:
    low, high = binom.interval(0.999, 4000, 0.05**2)
    assert low <= len(queue(first, "expert_audit") & queue(first, "reannotation")) <= high


def test_a_task_is_due_after_60_days_and_not_59(first: Build) -> None:
    assert {task.rstrip("0123456789") for task in queue(first, "reannotation")} == {"old"}


@pytest.mark.parametrize("name", ["expert_audit", "reannotation"])
def test_a_task_stays_until_its_answer_arrives(first: Build, second: Build, name: str) -> None:
    before, after = queue(first, name), queue(second, name)
    added = {task for task in after if task.startswith("more")}
    assert after - added == before - set(half_of(before))
    low, high = binom.interval(0.999, 1000, 0.05) if name == "expert_audit" else (0, 0)
    assert low <= len(added) <= high


def test_spot_checks_cover_each_class(first: Build) -> None:
    rows = first.rows("aq_queue", project="redone", queue="spot_check")
    assert rows.value_counts(["verdict", "sample"]).to_dict() == {
        ("no", "targeted"): 5,
        ("yes", "targeted"): 5,
    }


def test_control_candidates_are_unanimous_at_high_overlap(first: Build) -> None:
    # t2 has four votes, t3 a dissent, t4 an expert against it, and t5 is a control already.
    assert queue(first, "control_candidate", "candidates") == {"t0", "t1"}


def test_a_recent_alert_warns_or_fails_by_choice(first: Build, second: Build) -> None:
    assert first.status("aq_no_recent_alerts") == "warn"
    assert second.status("aq_no_recent_alerts") == "fail"
    assert second.returncode == 1
    diagnosis = second.row("aq_scorecard", project="recent_fall", period="all")["diagnosis"]
    assert "agreement fell in 2026-02-09 (cause: drift)" in diagnosis


def test_an_old_alert_is_kept_but_is_not_recent(first: Build) -> None:
    alerts = first.rows("aq_changes", project="old_fall", is_alert=True)
    assert alerts["period"].min() == "2026-01-12"
    assert not alerts["is_recent"].any()


@pytest.mark.parametrize(
    ("project", "cause"), [("fewer_votes", "unclear"), ("fewer_votes_other_tasks", "class_mix")]
)
def test_fewer_votes_a_task_do_not_pass_for_a_new_class_mix(first: Build, project: str, cause: str) -> None:
    assert first.row("aq_changes", project=project, period_number=5, label="yes")["cause"] == cause
    diagnosis = first.row("aq_scorecard", project=project, period_number=5)["diagnosis"]
    assert ("the votes per task changed" in diagnosis) == (cause == "unclear")


def test_the_baseline_is_the_four_periods_before(first: Build) -> None:
    rows = ALERTS["recent_fall"]
    weeks = rows.groupby(pd.to_datetime(rows["submitted_at"]).dt.to_period("W"))
    kappas = [fleiss_kappa(pd.crosstab(week["task_id"], week["label"])) for _, week in weeks]
    row = first.row("aq_changes", project="recent_fall", period="2026-02-09", metric="fleiss_kappa")
    assert row["difference"] == close(kappas[5] - sum(kappas[1:5]) / 4)


def test_a_change_has_newcombes_interval_widened_for_two_tests(first: Build) -> None:
    rows = first.rows("aq_metrics", project="recent_fall", comparison="votes", metric="fleiss_kappa")
    rows = rows.set_index("period_number")
    now, before = rows.loc[6], rows.loc[[2, 3, 4, 5]]
    # Kappa and prevalence share a false alert rate of 1%. The four earlier weeks are of equal size.
    widening = norm.isf(0.01 / 2 / 2) / norm.isf(0.025)
    down = np.hypot(now["value"] - now["ci_low"], np.linalg.norm(before["ci_high"] - before["value"]) / 4)
    up = np.hypot(now["ci_high"] - now["value"], np.linalg.norm(before["value"] - before["ci_low"]) / 4)
    row = first.row("aq_changes", project="recent_fall", period_number=6, metric="fleiss_kappa")
    arms = [row["difference"] - row["ci_low"], row["ci_high"] - row["difference"]]
    assert arms == pytest.approx([widening * down, widening * up], rel=1e-3)


def test_the_same_workers_doing_worse_is_all_drift(first: Build) -> None:
    row = first.row("aq_changes", project="recent_fall", period_number=6, metric="fleiss_kappa")
    shares = row[["turnover_effect", "drift_effect", "class_mix_effect"]] / row["difference"]
    assert list(shares) == pytest.approx([0, 1, 0], abs=0.15)


def test_seconds_per_task_share_a_pages_time(first: Build) -> None:
    pages = DEMO.query("project == 'simulated_moderation' and status != 'expired'")
    seconds = (pd.to_datetime(pages["submitted_at"]) - pd.to_datetime(pages["started_at"])).dt.total_seconds()
    expected = (
        (seconds / pages.groupby("assignment_id").transform("size")).groupby(pages["worker_id"]).median()
    )
    workers = first.rows("aq_workers", project="simulated_moderation", period="all").set_index("worker_id")
    assert workers["seconds_per_task"].to_dict() == close(expected.to_dict())


def test_the_demo_shows_turnover_drift_a_spammer_and_a_reannotation(first: Build) -> None:
    project = "simulated_moderation"
    # make_demo.py plants turnover in week 6, drift in week 10, and the spammer w20.
    causes = first.rows("aq_changes", project=project, metric="fleiss_kappa").set_index("period_number")
    assert list(causes.loc[[6, 10], "cause"]) == ["turnover", "drift"]
    assert not causes.loc[causes.index < 6, "is_alert"].any()
    for flag in ("is_single_answer", "is_too_fast"):
        assert list(first.rows("aq_workers", project=project, period="all", **{flag: True})["worker_id"]) == [
            "w20"
        ]
    check_reannotation(
        first, project, DEMO.query("project == @project and label != '' and control_label == ''")
    )


@pytest.fixture(scope="module")
def two_rounds(real_data: Path) -> pd.DataFrame:
    return csv((real_data / "reannotation" / "two_rounds.csv").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def real(tmp_path_factory: pytest.TempPathFactory, real_data: Path, two_rounds: pd.DataFrame) -> Build:
    toloka = csv((real_data / "toloka_six_projects.csv").read_text(encoding="utf-8"))
    return build(tmp_path_factory.mktemp("real"), aq_annotations=stack(two_rounds, toloka)).succeeded()


@pytest.mark.parametrize("project", ["Anaphora", "Entailment", "OffensiveLanguage", "Sentiment"])
def test_real_reannotation_equals_the_peers(real: Build, two_rounds: pd.DataFrame, project: str) -> None:
    rows = two_rounds[two_rounds["project"] == project].replace({"label": {"yes": "Yes"}})
    check_reannotation(real, project, rows)
    check_self_agreement(real, project, rows)


@pytest.mark.parametrize(("project", "is_suspect"), [("detox_fluency", True), ("worldtree", False)])
def test_real_controls_are_suspect_where_the_crowd_contradicts_them(
    real: Build, project: str, is_suspect: bool
) -> None:
    diagnosis = real.row("aq_scorecard", project=project, period="all")["diagnosis"]
    assert ("controls are suspect" in diagnosis) == is_suspect
    assert real.rows("aq_control_tasks", project=project)["is_suspect"].any() == is_suspect


def first_alert(built: Build, project: str) -> pd.Series:
    return (
        built.rows("aq_changes", project=project, metric="fleiss_kappa", is_alert=True)
        .sort_values("period")
        .iloc[0]
    )


def test_an_alert_names_its_people(first: Build) -> None:
    joined, left = first_alert(first, "newcomers")["people"].split("left")
    assert set(re.findall(r"w\d+", joined)) == {"w11", "w12", "w13"}
    assert set(re.findall(r"w\d+", left)) == {"w08", "w09", "w10"}
    assert set(re.findall(r"w\d+", first_alert(first, "two_drift")["people"])) == {"w01", "w02"}
    assert (
        first_alert(first, "recent_fall")["people"] == "The whole team moved: 10 of its 10 workers got worse."
    )


@pytest.mark.parametrize(("project", "stays"), [("old_fall", True), ("recovered", False)])
def test_an_earlier_fall_stays_in_the_diagnosis_until_it_recovers(
    first: Build, project: str, stays: bool
) -> None:
    assert first_alert(first, project)["is_unrecovered"] == stays
    assert (
        "has not recovered" in first.row("aq_scorecard", project=project, period="all")["diagnosis"]
    ) == stays
    assert len(first.rows("aq_todos", project=project, code="look_into_change")) == stays
