"""Published examples, recomputed where the texts slip, and inputs on which other tools go wrong.

"The paper" is the ACC framework paper; "the guide" is Toloka's guide to evaluating annotated data.
"""

import pandas as pd
import pytest
from scipy.stats import binom

from cases import controls, declared, experts, projects, stack, votes
from harness import build

YES_VOTES = {5: 5, 4: 5, 3: 20, 2: 30, 1: 60, 0: 880}  # the paper's Table 1: Yes votes of five, and tasks
AWKWARD = ["true", "task", "skill", "all", "it's"]
PLAIN = list("abcde")


def from_matrix(matrix):
    """Control answers with this confusion matrix, whose rows are the right labels a, b, ..."""
    pairs = [PLAIN[i] + PLAIN[j] for i, row in enumerate(matrix) for j, n in enumerate(row) for _ in range(n)]
    return controls(*zip(*pairs, strict=True))


def named(labels):
    tasks = [[labels[i], labels[i], labels[i * i % 5]] for i in range(5)]
    return stack(votes(tasks), controls(labels, [labels[0], *labels[:0:-1]]))


CASES = {
    "paper": votes(["y" * yes + "n" * (5 - yes) for yes, n in YES_VOTES.items() for _ in range(n)]),
    "paper_two_verdicts": votes(["yy"] * 20 + ["yn"] * 10 + ["ny"] * 20 + ["nn"] * 950),
    "guide_binary": from_matrix([[35, 15], [5, 45]]),
    "guide_imbalanced": from_matrix([[1, 9], [0, 90]]),
    "guide_three_classes": from_matrix([[35, 10, 5], [5, 40, 5], [2, 2, 46]]),
    "guide_2_classes": votes("101"),
    "guide_1000_classes": votes("101"),
    "guide_perfect_skills": votes("101"),
    **{
        tasks: votes(tasks)
        for tasks in ["aaa,aaa,aaa", "aaa,ab,bb,a", "a,b,a", "aa,aa,b", "aa-,b-b,-aa", "ab,aa,bb", "ab,ba,ab"]
    },
    "loaded_twice": stack(votes("ab,aa,bb"), votes("ab,aa,bb")),
    "one_dissent": votes(["aaa"] * 19 + ["aab"]),
    "one_class_controls": controls("aaaa", "aaab"),
    "constant_answers": controls("aabb", "aaaa"),
    "smoothing": stack(votes(["aaa"] * 8 + ["baa"] * 2), controls("aaabbb", "aaaaaa")),
    "large_counts": from_matrix([[60_000, 4_000], [4_000, 60_000]]),
    "unused_class": controls("aabb", "aabb"),
    "ten_of_ten": controls("ab" * 5, "ab" * 5),
    "crowded_task": votes(["a" * 1200 + "b" * 800]),
    "awkward_labels": named(AWKWARD),
    "plain_labels": named(PLAIN),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    skills = {"guide_2_classes": 0.9, "guide_1000_classes": 0.9, "guide_perfect_skills": 1.0}
    workers = pd.DataFrame({"worker_id": ["w0", "w1", "w2"]})
    classes = {"guide_1000_classes": map(str, range(1000)), "unused_class": "abc"}
    return build(
        tmp_path_factory.mktemp("known"),
        aq_annotations=projects(CASES),
        aq_expert_labels=projects({"paper": experts("y" * 20 + "n" * 10 + "y" * 20 + "n" * 950)}),
        aq_labels=projects({name: declared(labels) for name, labels in classes.items()}),
        aq_worker_skills=projects({name: workers.assign(skill=skill) for name, skill in skills.items()}),
    ).succeeded()


@pytest.mark.parametrize(
    ("project", "comparison", "metric", "label", "value"),
    [
        ("paper", "votes", "prevalence", "y", 0.03),
        ("paper", "verdict_vs_expert", "precision", "y", 0.6667),
        ("paper", "verdict_vs_expert", "recall", "y", 0.5),
        ("paper", "verdict_vs_expert", "mcc", None, 0.5624),
        ("paper", "votes", "credibility", None, 0.967),
        ("paper", "votes", "fleiss_kappa", None, 0.3485),
        ("paper_two_verdicts", "votes", "fleiss_kappa", None, 0.5559),
        ("guide_binary", "vote_vs_control", "accuracy", None, 0.8),
        ("guide_binary", "vote_vs_control", "precision", "a", 0.875),
        ("guide_binary", "vote_vs_control", "recall", "a", 0.7),
        ("guide_binary", "vote_vs_control", "f1", "a", 0.7778),
        ("guide_binary", "vote_vs_control", "fbeta", "a", 0.7292),
        ("guide_binary", "vote_vs_control", "mcc", None, 0.6124),
        ("guide_imbalanced", "vote_vs_control", "accuracy", None, 0.91),
        ("guide_imbalanced", "vote_vs_control", "f1", "a", 0.1818),
        ("guide_imbalanced", "vote_vs_control", "mcc", None, 0.3015),
        ("guide_three_classes", "vote_vs_control", "macro_f1", None, 0.8044),
        ("guide_three_classes", "vote_vs_control", "mcc", None, 0.7125),
        ("aaa,aaa,aaa", "votes", "percent_agreement", None, 1),
        ("aaa,ab,bb,a", "votes", "krippendorff_alpha", None, 0.5),
        ("aaa,ab,bb,a", "votes", "fleiss_kappa", None, 0.3333),
        ("aa-,b-b,-aa", "votes", "krippendorff_alpha", None, 1),
        ("ab,aa,bb", "votes", "krippendorff_alpha", None, 0.4444),
        ("loaded_twice", "votes", "krippendorff_alpha", None, 0.4444),
        ("ab,ba,ab", "votes", "krippendorff_alpha", None, -0.6667),
        ("one_dissent", "votes", "krippendorff_alpha", None, 0),
        ("one_dissent", "votes", "gwet_ac1", None, 0.9655),
        ("constant_answers", "vote_vs_control", "mcc", None, 0),
        ("constant_answers", "vote_vs_control", "macro_precision", None, 0.25),
        ("large_counts", "vote_vs_control", "mcc", None, 0.875),
        ("unused_class", "vote_vs_control", "macro_f1", None, 1),
        ("crowded_task", "votes", "consistency", None, 1),
    ],
)
def test_value(built, project, comparison, metric, label, value):
    assert built.metric(project, comparison, metric, label)["value"] == pytest.approx(value, abs=5e-5)


@pytest.mark.parametrize(
    ("project", "comparison", "metric", "label"),
    [
        *(
            (project, "votes", metric, None)
            for project in ["aaa,aaa,aaa", "a,b,a", "aa,aa,b"]
            for metric in ["fleiss_kappa", "krippendorff_alpha"]
        ),
        ("a,b,a", "votes", "credibility", None),
        ("one_class_controls", "vote_vs_control", "mcc", None),
        ("constant_answers", "vote_vs_control", "precision", "b"),
        ("paper", "vote_vs_control", "accuracy", None),
        ("guide_binary", "verdict_vs_expert", "accuracy", None),
        ("guide_binary", "votes", "fleiss_kappa", None),
    ],
)
def test_undefined_value_is_null_with_a_reason(built, project, comparison, metric, label):
    row = built.metric(project, comparison, metric, label)
    assert row[["value", "ci_low", "ci_high"]].isna().all()
    assert isinstance(row["null_reason"], str)


def test_every_value_has_an_interval_even_in_the_corners(built):
    rows = built.table("aq_metrics")
    assert rows["value"].isna().equals(rows["null_reason"].notna())
    measured = rows.dropna(subset="value")
    assert measured[~measured["value"].between(measured["ci_low"], measured["ci_high"])].empty


@pytest.mark.parametrize(
    ("resampling", "interval"), [("votes", [0.029, 0.044]), ("votes_and_tasks", [0.023, 0.051])]
)
def test_papers_credibility_interval(built, resampling, interval):
    row = built.row("aq_credibility", project="paper", period="all", label="y", resampling=resampling)
    assert [row["ci_low"], row["ci_high"]] == pytest.approx(interval, abs=0.001 + 1e-12)
    assert row["prevalence"] == pytest.approx(0.03)
    # A task turns out Yes when at least three of its five redrawn votes do.
    assert row["mean"] == pytest.approx(
        sum(n * binom.sf(2, 5, yes / 5) for yes, n in YES_VOTES.items()) / 1000
    )


@pytest.mark.parametrize(("project", "value"), [("guide_2_classes", 0.9), ("guide_1000_classes", 0.999876)])
def test_guides_consistency(built, project, value):
    assert built.row("aq_tasks", project=project)["consistency"] == pytest.approx(value, abs=5e-7)


def test_consistency_is_defined_when_perfect_workers_disagree(built):
    assert 0.99 < built.row("aq_tasks", project="guide_perfect_skills")["consistency"] <= 1


def test_rows_set_aside_are_counted(built):
    assert built.outcomes("aa-,b-b,-aa") == {"vote": 6, "no_label": 3}
    assert built.outcomes("loaded_twice") == {"vote": 6, "duplicate": 6}


@pytest.mark.parametrize(
    ("project", "column", "value"),
    [
        ("one_class_controls", "control_mcc", float("nan")),
        ("one_class_controls", "control_accuracy", 0.75),
        ("one_class_controls", "skill", float("nan")),
        ("constant_answers", "control_mcc", 0),
        ("smoothing", "smoothed_accuracy", 0.625),
        ("large_counts", "control_mcc", 0.875),
        ("large_counts", "skill", 0.875),
    ],
)
def test_worker_value(built, project, column, value):
    worker = built.row("aq_workers", project=project, period="all", worker_id="w0")
    assert worker[column] == pytest.approx(value, abs=1e-9, nan_ok=True)


def test_ten_right_of_ten_is_not_certainty(built):
    row = built.metric("ten_of_ten", "vote_vs_control", "accuracy")
    assert (row["value"], row["ci_high"], row["n"]) == (1, 1, 10)
    assert 0.6 < row["ci_low"] < 0.85  # Clopper-Pearson gives 0.69, Wilson 0.72, Jeffreys 0.78


def test_label_names_do_not_matter(built):
    awkward = built.rows("aq_metrics", project="awkward_labels")
    awkward["label"] = awkward["label"].replace(dict(zip(AWKWARD, PLAIN, strict=True)))
    key = ["period", "comparison", "metric", "label"]
    renamed, plain = (
        rows.sort_values(key, ignore_index=True)[[*key, "value", "n"]]
        for rows in (awkward, built.rows("aq_metrics", project="plain_labels"))
    )
    pd.testing.assert_frame_equal(renamed, plain, rtol=0, atol=1e-9)
    assert list(built.rows("aq_tasks", project="awkward_labels")["verdict"]) == AWKWARD
