"""Systems' figures and differences, beside SciPy and statsmodels, and the designs that would mislead."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from cases import projects, stack
from contests import judged_systems, rated_systems
from harness import build

PLAIN = rated_systems([0.5, 0.45, 0], 300, votes=2)
TOPICS = rated_systems([0, 0, 0], 600, topics=12)
PAIR = rated_systems([0, 0], 400, seed=1)
IS_FIRST = PAIR["system"] == "s0"
# The second system is better by 1, but saw only the hard prompts.
HARD = PAIR.assign(label=PAIR["label"] + ~IS_FIRST)[
    IS_FIRST | (PAIR.groupby("task_id")["label"].transform("mean") < 49)
]
HARSH = np.random.default_rng(0).random(len(PAIR)) < np.where(IS_FIRST, 0.85, 0.15)
JUDGED = judged_systems([0.6, 0.7], [(0.4, 1), (0.95, 0.9)], 2000, 400)
MODEL, PERSON = (JUDGED[JUDGED["worker_kind"] == kind] for kind in ("model", "human"))
TRUTH = judged_systems([0.6, 0.7], [(0.4, 1), (0.95, 0.9)], 2000, 2000).query("worker_kind == 'human'")
SCORES = rated_systems([1, 0], 800, seed=2)
FAVOURED = SCORES.assign(
    worker_id="judge", worker_kind="model", label=(SCORES["label"] + 2 * (SCORES["system"] == "s1")).round()
)
TWINS = judged_systems([0.8, 0.8], [(1, 1), (1, 1)], 400, 400).query("worker_kind == 'human'")
TICKS = pd.DataFrame(
    [
        (task, system, f"w{n}", label)
        for task in range(8)
        for system, labels in {"s0": ["a|b", "a", ""], "s1": ["b", "b", "a" * (task < 2)]}.items()
        for n, label in enumerate(labels)
    ],
    columns=["task_id", "system", "worker_id", "label"],
)
RATINGS = {
    "plain": PLAIN,
    "topics": TOPICS,
    "hard": HARD,
    "harsh": PAIR.assign(
        worker_id=np.where(HARSH, "harsh", "mild"), label=(PAIR["label"] - 2 * HARSH).round(1)
    ),
    "own raters": PAIR.assign(worker_id=PAIR["system"], label=(PAIR["label"] - IS_FIRST).round(1)),
    "apart": PAIR.assign(task_id=PAIR.index, label=(PAIR["label"] + 5 * IS_FIRST).round(1)),
    "four": PAIR.head(8).assign(label=50 + 5 * IS_FIRST),
    "favoured": stack(SCORES.head(200), FAVOURED),
}
LABELS = {
    "judged": JUDGED,
    "by experts": MODEL,
    "per label": stack(
        MODEL, TRUTH.groupby([MODEL["system"].to_numpy(), MODEL["label"].to_numpy()]).head(150)
    ),
    "alone": MODEL,
    # The second system's failures were picked as controls.
    "controls": TWINS.assign(
        control_label=TWINS["label"].where((TWINS["system"] == "s1") & (TWINS["label"] == "fail"))
    ),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    cases = {"score": RATINGS, "label": LABELS, "ticks": {"ticks": TICKS}, "errors": {"errors": PLAIN}}
    answers = projects(
        {
            name: rows.astype(str).assign(question=question)
            for question, own in cases.items()
            for name, rows in own.items()
        }
    )
    return build(
        tmp_path_factory.mktemp("systems"),
        aq_annotations=answers.rename(columns={"system": "Model"}),
        aq_expert_labels=PERSON[["task_id", "system", "label"]].assign(
            project="by experts", question="label"
        ),
        aq_columns={"system": "Model", "question": "question"},
        aq_questions={
            "score": {"kind": "rating"},
            "errors": {"kind": "rating", "lower_is_better": True},
            "ticks": {"kind": "multi_select"},
        },
    ).succeeded()


def systems(built, project, scored_by="humans", label=None):
    return built.rows("aq_systems", project=project, scored_by=scored_by, label=label).set_index("system")


def gap(built, project, scored_by="humans", label=None):
    return built.row(
        "aq_system_differences",
        project=project,
        scored_by=scored_by,
        label=label,
        system="s0",
        other_system="s1",
    )


def card(built, project):
    return built.row("aq_scorecard", project=project, period="all")


def test_means_and_paired_differences_are_scipys(built):
    table = PLAIN.pivot_table("label", "task_id", "system")
    found = systems(built, "plain")
    assert found["value"].to_dict() == pytest.approx(table.mean().to_dict())
    assert list(found["ci_high"] - found["value"]) == pytest.approx(
        list(stats.t.isf(0.025, 299) * table.sem()), rel=0.03
    )
    # Three pairs share the 5%.
    low, high = stats.ttest_rel(table["s0"], table["s1"]).confidence_interval(1 - 0.05 / 3)
    assert list(gap(built, "plain")[["ci_low", "ci_high"]]) == pytest.approx([low, high], abs=0.01)
    assert found[["rank_low", "rank_high", "n"]].to_numpy().tolist() == [
        [1, 2, 300],
        [1, 2, 300],
        [3, 3, 300],
    ]
    assert card(built, "plain")["n_tasks"] == 900 and "but is level with" in card(built, "plain")["leaders"]
    assert card(built, "plain")["leaders"][:40] in built.output


def test_lower_can_be_better(built):
    assert list(systems(built, "errors").loc["s2", ["rank", "rank_high"]]) == [1, 1]
    assert card(built, "errors")["leaders"].startswith("s2 has the lowest mean")


def test_a_column_that_looks_like_a_cluster_is_named_and_then_gives_statsmodels_error(built, tmp_path):
    assert '"topic"' in card(built, "topics")["diagnosis"]
    named = build(
        tmp_path,
        aq_annotations=TOPICS,
        aq_columns={"system": "system", "cluster": "topic"},
        aq_questions={"label": {"kind": "rating"}},
    )
    table = TOPICS.pivot_table("label", ["topic", "task_id"], "system").reset_index()
    fit = sm.OLS(table["s0"] - table["s1"], np.ones(600)).fit("pinv", "cluster", {"groups": table["topic"]})
    found = gap(named, "default")
    assert found["ci_high"] - found["difference"] == pytest.approx(
        stats.t.isf(0.025 / 3, 11) * fit.bse.iloc[0], rel=0.1
    )


def test_systems_are_compared_on_the_prompts_that_they_share(built):
    found = systems(built, "hard")
    assert found["value"]["s0"] > found["value"]["s1"] and found["rank"].to_dict() == {"s0": 2, "s1": 1}
    assert gap(built, "hard")["is_different"] and gap(built, "hard")["n"] == (~IS_FIRST[HARD.index]).sum()


@pytest.mark.parametrize(
    ("project", "words"), [("harsh", "more for the same work"), ("own raters", "Nothing shows")]
)
def test_a_gap_that_the_raters_may_have_made_is_no_difference(built, project, words):
    assert gap(built, project)["difference"] < -0.8 and not gap(built, project)["is_different"]
    assert words in card(built, project)["diagnosis"] and "other raters" in card(built, project)["leaders"]
    assert "raters_differ" not in card(built, "plain")["finding_codes"]


@pytest.mark.parametrize("project", ["apart", "four"])
def test_no_order_is_claimed_on_four_shared_prompts_or_none(built, project):
    assert list(systems(built, project)["rank_low"]) == [1, 1] and pd.isna(gap(built, project)["ci_low"])


@pytest.mark.parametrize("project", ["judged", "by experts"])
def test_a_judge_is_corrected_for_its_errors_on_each_system(built, project):
    both = PERSON.merge(MODEL, on=["task_id", "system"])
    shares = MODEL.groupby("system")["label"].value_counts(normalize=True)
    passing = (both["label_x"] == "pass").groupby([both["system"], both["label_y"].rename("label")]).mean()
    found, people = (systems(built, project, by, "pass") for by in ("judge", "humans"))
    assert list(found["value"]) == pytest.approx(list((shares * passing).groupby("system").sum()))
    assert list(found["raw_value"]) == pytest.approx(list(shares[:, "pass"]))
    assert found["raw_value"].idxmax() == "s0" and found["rank"].to_dict() == {"s0": 2, "s1": 1}
    assert (found["ci_high"] - found["ci_low"] < people["ci_high"] - people["ci_low"]).all()
    assert (
        card(built, project)["leaders"].startswith("s1") and "corrected by" in card(built, project)["leaders"]
    )


def test_a_sample_per_label_of_the_judge_is_weighed_for_the_people_too(built):
    found = systems(built, "per label", label="pass")
    assert ((found["ci_low"] < [0.6, 0.7]) & (found["ci_high"] > [0.6, 0.7])).all()
    assert list(found["n"]) == [300, 300]


def test_a_judges_favour_in_ratings_is_taken_out(built):
    found = systems(built, "favoured", "judge")
    assert list(found["value"]) == pytest.approx(list(SCORES.groupby("system")["label"].mean()), abs=0.1)
    assert found["raw_value"].idxmax() == "s1" and gap(built, "favoured", "judge")["ci_low"] > 0


def test_a_judge_alone_is_taken_at_its_word_and_says_so(built):
    found = systems(built, "alone", "judge", "pass")
    assert list(found["value"]) == pytest.approx(list(found["raw_value"]))
    assert "taken at its word" in card(built, "alone")["leaders"]
    assert "0 votes" not in built.output.partition("alone, period")[2].partition("\n")[0]


def test_an_option_counts_where_most_tick_it(built):
    assert built.rows("aq_systems", project="ticks").set_index(["system", "label"])["value"].to_dict() == {
        ("s0", "a"): 1,
        ("s0", "b"): 0,
        ("s1", "a"): 0,
        ("s1", "b"): 1,
    }


def test_translations_have_their_published_means(real_data, tmp_path):
    built = build(
        tmp_path,
        aq_annotations=real_data / "forms" / "translations.csv.gz",
        aq_columns={"system": "system"},
        aq_questions={"errors": {"kind": "rating", "lower_is_better": True}},
    ).succeeded()
    published = {"ref": 0.9115, "Facebook-AI": 1.0560, "Online-W": 1.1225, "Nemo": 2.1408}
    assert systems(built, "default")["value"][list(published)].to_dict() == pytest.approx(published, abs=5e-5)
    found = built.rows("aq_system_differences", system="Facebook-AI").set_index("other_system")
    assert found["difference"]["Online-W"] == pytest.approx(-0.0665, abs=5e-5)
    assert list(found["is_different"][["Online-W", "Nemo"]]) == [False, True]


def test_outputs_that_were_picked_as_controls_still_count(built):
    shares = (TWINS["label"] == "pass").groupby(TWINS["system"]).mean()
    assert list(systems(built, "controls", label="pass")["value"]) == pytest.approx(list(shares))


def test_systems_that_share_no_prompts_are_not_called_level(built):
    assert "but cannot be compared with s1." in card(built, "apart")["leaders"]
