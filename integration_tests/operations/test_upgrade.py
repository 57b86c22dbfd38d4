"""What users wrote and stored with a release still works. Only `make test-operations` runs this."""

import json

import duckdb
import pandas as pd
import pytest

from cases import MARTS, STORED, votes
from engines import AGE_GATE, RELEASED_SETTINGS, assert_same_rows, awkward_inputs
from harness import build, released, run_dbt

FIRST_RELEASE, SECOND_RELEASE = "efbfa71", "882e83f"
# What was corrected after the first release. The demo has an audit, which moves the best labels.
CORRECTED_COLUMNS = {
    "aq_scorecard": ["status", "diagnosis", "advice"],
    "aq_tasks": ["best_label", "best_label_probability"],
    "aq_workers": [
        "estimated_accuracy",
        "estimated_accuracy_ci_low",
        "estimated_accuracy_ci_high",
        "action",
        "action_reason",
        "informedness",
    ],
}
OTHER_ROWS = {
    "aq_confusion": "comparison == 'best_vs_expert'",
    "aq_metrics": "comparison in ['best_vs_expert', 'reviews'] or metric == 'vote_share'",
    "aq_gates": "gate == 'shipped_accuracy'",
    "aq_queue": "queue in ['relabel', 'worker_review']",
}


# After the second, the best spans were, and the diagnosis came to start with its reason.
OF_BEST_SPANS = {
    **dict.fromkeys(
        ["aq_metrics", "aq_slices"],
        "question == 'names' and comparison == 'best_vs_expert'"
        " or metric in ['vote_share', 'icc', 'icc_of_mean', 'acceptance_rate', 'rank_reliability']",
    ),
    "aq_gates": "gate == 'shipped_span_f1' or question == 'winner' and gate in ['consistency', "
    "'rank_reliability']",
    "aq_overlap_plan": "question in ['stars', 'score']",
    "aq_queue": "project == 'evaluation' and queue == 'relabel' or queue == 'worker_review'",
}
FROM_BEST_SPANS = {
    "aq_scorecard": ["shipped_span_f1"],
    "aq_spans": ["probability", "is_best"],
    "aq_tasks": ["best_label", "best_label_probability"],
    "aq_votes": ["best_label"],
    "aq_workers": [
        "missed_rate",
        "wrong_label_rate",
        "wrong_boundary_rate",
        "extra_rate",
    ],
}
# Slices came to be marked only for more than their mix of classes, and among more figures.
OF_SLICES = ["is_different"]
WORDS = ["diagnosis", "advice", "message"]
# Leaderboards came to allow for the side and for close items, and judges to be tested on every class.
OF_CONTESTS = {
    "aq_rankings": ["score", "ci_low", "ci_high", "rank_low", "rank_high"],
    "aq_judges": ["can_stand_in", "stand_in_reason"],
}
# Workers came to be judged against others on like tasks, and informedness to stay in its range.
OF_ACTIONS = ["action", "action_reason", "form_action", "weak_questions", "informedness"]


def uncorrected(name, rows):
    rows = rows.query(f"not ({OF_BEST_SPANS[name]})") if name in OF_BEST_SPANS else rows
    if name == "aq_scorecard":
        own = ["status", "latest_status", "finding_codes"]
        rows = rows.assign(**{column: rows[column].mask(rows["question"] == "winner") for column in own})
    if name == "aq_todos":
        rows = rows[~rows["code"].str.contains("worker|hold")].drop(columns="rank")
    kept = {
        column: rows[column].mask(rows["question"] == "names") for column in FROM_BEST_SPANS.get(name, [])
    }
    return rows.assign(**kept).drop(
        columns=[*WORDS, *OF_ACTIONS, *OF_SLICES, *OF_CONTESTS.get(name, [])], errors="ignore"
    )


def left_over(built):
    """The internal tables and views that this version's last build did not write."""
    results = json.loads((built.directory / "target" / "run_results.json").read_text())["results"]
    written = {result["unique_id"].split(".")[-1] for result in results} | {"int_aq__stamps"}
    names = built.query("select table_name from information_schema.tables")["table_name"]
    return {name for name in names if "_aq__" in name} - written


def test_the_second_releases_marts_stay_as_they_were_for_every_kind(tmp_path):
    variables = awkward_inputs(300) | RELEASED_SETTINGS | AGE_GATE | {"aq_audit_rate": 0.05}
    before = build(tmp_path, project=released(SECOND_RELEASE, tmp_path / "release"), **variables)
    marts = {
        name: before.table(name)
        for name in MARTS
        if name
        not in ["aq_task_labels", "aq_deliveries", "aq_systems", "aq_system_differences", "aq_boxes", *STORED]
    }
    with duckdb.connect(before.database) as connection:
        connection.execute("create table int_aq__my_own as select 1")
    # Ratings came to be judged by the reliability of their mean.
    upgraded = build(tmp_path, **variables | {"aq_gates": variables["aq_gates"] | {"icc_of_mean": None}})
    for name, rows in marts.items():
        assert upgraded.status(name) == "success" and len(rows) > 0
        assert_same_rows(uncorrected(name, upgraded.table(name)[list(rows)]), uncorrected(name, rows))
    assert left_over(upgraded) == {"int_aq__my_own"}
    assert upgraded.table("aq_history")["build_id"].nunique() == 1


def test_the_first_releases_marts_keep_their_rows_and_columns(tmp_path):
    code = released(FIRST_RELEASE, tmp_path / "release")
    before = run_dbt(tmp_path, ["build"], code).succeeded()
    marts = {path.stem: before.table(path.stem) for path in (code / "models" / "marts").glob("*.sql")}
    upgraded = build(tmp_path, aq_audit_rate=0.05).succeeded()
    assert left_over(upgraded) == set()
    assert len(marts) == 14
    for name, old in marts.items():
        found = upgraded.query(f"select {', '.join(old)} from {name} order by all")
        kept = (
            rows.query(f"not ({OTHER_ROWS[name]})") if name in OTHER_ROWS else rows for rows in (found, old)
        )
        both = (rows.drop(columns=CORRECTED_COLUMNS.get(name, [])).reset_index(drop=True) for rows in kept)
        pd.testing.assert_frame_equal(*both, rtol=0, atol=1e-9, obj=name)


# dbt orders what `ref` names. These marts end each branch of the graph, or have hooks that look past it.
@pytest.mark.parametrize(
    "mart",
    [
        "aq_input_report",
        "aq_tasks",
        "aq_workers",
        "aq_changes",
        "aq_gates",
        "aq_deliveries",
        "aq_queue",
        "aq_notices",
        "aq_todos",
    ],
)
def test_a_mart_builds_alone_on_a_new_database(tmp_path, mart):
    built = build(tmp_path, ["build", "--select", f"+{mart}"], aq_annotations=votes("aa,ab,bb"))
    assert built.succeeded().status(mart) == "success"
