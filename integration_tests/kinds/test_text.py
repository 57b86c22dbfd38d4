"""The kind `text`, beside plain edit distances, and on errors whose rates are known."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aq_lib import limits
from cases import projects, stack
from harness import build
from media import edits, pairs_of, transcripts, words_of

TEXT = {"label": {"kind": "text"}}
GOOD = (0.01, 0.01, 0.02)
TEAM, TRUTH = transcripts([GOOD] * 7 + [(0.3, 0, 0), (0, 0.3, 0), (0, 0, 0.3)], 500, 4)
SMALL = TEAM.head(200)
POOR, POOR_TRUTH = transcripts([(0.15, 0.05, 0.25)] * 6, 200, 2)


def said(*texts):
    return pd.DataFrame({"task_id": 0, "worker_id": [f"w{n}" for n in range(len(texts))], "label": texts})


def weekly(errors):
    weeks = [transcripts([each] * 8, 150, 3, seed)[0] for seed, each in enumerate(errors)]
    return stack(
        *(
            own.assign(task_id=own["task_id"] + 1000 * n, submitted_at=np.datetime64("2026-01-05") + 7 * n)
            for n, own in enumerate(weeks)
        )
    )


CASES = {
    "team": TEAM,
    "audited": TEAM,
    "poor": POOR,
    "judged": stack(
        TEAM,
        TRUTH.assign(worker_id="sound", worker_kind="model"),
        TEAM.groupby("task_id")
        .head(1)
        .assign(worker_id="terse", worker_kind="model", label=TEAM["label"].str[:35]),
    ),
    "small": SMALL,
    "styled": SMALL.assign(
        label=SMALL["label"].mask(
            SMALL.index % 2 == 0, SMALL["label"].str.title().str.replace(" ", ",  ") + "!"
        )
    ),
    "pieced": said("The cat sat on a hat.", "The bat sat on the mat.", "The cat sit on the mat."),
    "chinese": said("今天天气很好", "今天 天汽、很好。", "今天天气很好"),
    "blank": said("a cat", "a cat", ""),
    "worse": weekly([GOOD] * 5 + [(0.05, 0.05, 0.1)]),
    "better": weekly([(0.05, 0.05, 0.1)] * 5 + [GOOD]),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("text"),
        aq_annotations=projects({name: rows.astype({"task_id": str}) for name, rows in CASES.items()}),
        aq_expert_labels=projects({"audited": TRUTH.head(250), "poor": POOR_TRUTH.head(100)}),
        aq_questions=TEXT,
    ).succeeded()


def value(built, project, metric, comparison="votes"):
    return built.row("aq_metrics", project=project, period="all", comparison=comparison, metric=metric)[
        "value"
    ]


def between(rows, units):
    pairs = pairs_of(rows.set_index("task_id")["label"].map(units))
    return 2 * sum(edits(*pair) for pair in pairs) / sum(len(one) + len(other) for one, other in pairs)


def against(truth, rows, column="label"):
    due = (
        rows["task_id"]
        .astype(str)
        .map(truth.set_index(truth["task_id"].astype(str))["label"])
        .dropna()
        .map(words_of)
    )
    return sum(map(edits, rows[column][due.index].map(words_of), due)) / due.map(len).sum()


@pytest.mark.parametrize("project", ["small", "styled"])
def test_rates_between_workers_ignore_case_and_punctuation(built, project):
    assert value(built, project, "word_error_rate") == pytest.approx(between(SMALL, str.split))
    assert value(built, project, "character_error_rate") == pytest.approx(between(SMALL, list))


def test_a_rate_against_experts_is_all_edits_over_all_their_words(built):
    assert value(built, "audited", "word_error_rate", "vote_vs_expert") == pytest.approx(
        against(TRUTH.head(250), TEAM)
    )


def test_in_a_script_without_spaces_each_character_is_a_word(built):
    for metric in ("word_error_rate", "character_error_rate"):
        assert value(built, "chinese", metric) == pytest.approx(2 / 18)


def test_an_empty_text_drops_every_word(built):
    # Two of three pairs differ by two words, and the mean lengths add up to 2 + 1 + 1.
    assert value(built, "blank", "word_error_rate") == pytest.approx(4 / 4)


def test_the_best_text_is_put_together_in_the_workers_spelling(built):
    assert built.row("aq_tasks", project="pieced")["best_label"] == "The cat sat on the mat."
    tasks = built.rows("aq_tasks", project="team")
    assert against(TRUTH, tasks, "best_label") < against(TRUTH, tasks, "verdict") < against(TRUTH, TEAM)


def test_each_kind_of_error_is_told_apart(built):
    workers = built.rows("aq_workers", project="team", period="all").set_index("worker_id").sort_index()
    assert workers[["dropped_rate", "added_rate", "changed_rate"]].tail(3).to_numpy() == pytest.approx(
        0.3 * np.eye(3), abs=0.04
    )
    assert list(workers["action"]) == ["keep"] * 7 + ["retrain"] * 3


def test_an_error_rate_is_an_upper_limit(built):
    found = [
        built.row("aq_gates", project=name, period="all", gate="shipped_word_error_rate")
        for name in ("audited", "poor")
    ]
    assert [each["status"] for each in found] == ["pass", "fail"]


def test_only_a_rise_in_errors_needs_looking_into(built):
    assert set(built.rows("aq_changes", is_alert=True)["project"]) == {"worse", "better"}
    assert list(built.rows("aq_todos", code="look_into_change")["project"]) == ["worse"]


def test_the_least_sure_texts_are_queued(built):
    tasks, queued = (
        built.rows("aq_tasks", project="poor"),
        built.rows("aq_queue", project="poor", queue="relabel"),
    )
    tasks = tasks[tasks["task_id"].astype(int) >= 100].sort_values("best_label_probability")
    assert against(POOR_TRUTH, tasks.head(30), "best_label") > against(
        POOR_TRUTH, tasks.tail(30), "best_label"
    )
    assert len(queued) > 0 and set(queued["task_id"]) <= set(tasks["task_id"])


def test_a_model_that_drops_half_of_the_words_cannot_stand_in(built):
    judges = built.rows("aq_judges", project="judged", period="all").set_index("worker_id")
    assert judges["can_stand_in"].to_dict() == {"sound": "yes", "terse": "no"}


def test_too_long_a_text_is_refused(tmp_path):
    failed = build(tmp_path, aq_annotations=said("a " * (limits.MAX_WORDS + 1), "a"), aq_questions=TEXT)
    assert f"over {limits.MAX_WORDS:,} words" in failed.output and "ERROR=0" not in failed.output


def test_on_real_speech(real_data, tmp_path):
    path = Path(real_data, "forms/speech.csv.gz")
    built = build(tmp_path, aq_annotations=path, aq_questions=TEXT).succeeded()
    rows, truth = (
        pd.read_csv(each, keep_default_na=False) for each in (path, path.with_name("speech_truth.csv.gz"))
    )
    # The published 0.2672 reads a curly apostrophe as a space.
    assert value(built, "default", "word_error_rate") == pytest.approx(between(rows, words_of))
    assert value(built, "default", "word_error_rate") == pytest.approx(0.2672, abs=0.001)
    assert against(truth, built.table("aq_tasks"), "best_label") <= 0.062
