"""Model judges against experts, one person or several, beside scikit-learn, SciPy and statsmodels."""

from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn import metrics
from statsmodels.stats.inter_rater import cohens_kappa

from cases import projects, stack
from contests import drawn_check
from evaluations import simulate_judged
from forms import simulate_form, team
from harness import build

PEOPLE = dict.fromkeys(["ann", "bo", "cy"], (0.9, 0.9))
PANEL, _ = simulate_judged(
    PEOPLE | {"judge": (0.93, 0.93), "judge_poor": (0.7, 0.7), "judge_constant": (0, 1)}, 1500
)
LENIENT, TRUTH = simulate_judged({"judge": (0.6, 0.95), "ann": (1, 1)}, 1000)
JUDGE, SAMPLE = LENIENT.query("worker_id == 'judge'"), TRUTH.head(200)
PERSON = LENIENT.query("worker_id == 'ann'")
RATED = simulate_form(team(6), 600)
STARS = RATED.answers[["task_id", "worker_id"]].assign(label=RATED.answers["stars"])
RATERS = {
    "judge": RATED.truth["stars"],
    "judge_lenient": RATED.truth["stars"] + 1,
    "judge_five": np.where(RATED.truth.index % 25, 5, 4),
}


def weeks(*recalls):
    return pd.concat(
        simulate_judged(PEOPLE | {"judge": own}, 500, seed=n)[0].assign(
            batch=f"b{n}", task_id=lambda rows, n=n: rows["task_id"] + f"_{n}"
        )
        for n, own in enumerate(recalls)
    )


def by_language():
    english = simulate_judged(PEOPLE | {"judge": (0.95, 0.95)}, 800)[0].assign(language="en")
    french = simulate_judged(PEOPLE | {"judge": (0.6, 0.6)}, 200, seed=1)[0]
    return stack(english, french.assign(language="fr", task_id=french["task_id"] + "f"))


DRIFT = weeks(*[(0.9, 0.9)] * 3, (0.5, 0.95))
MISREAD = Path(__file__).parents[1] / "support" / "misread"
BALANCED, BLANKS, REPEATS = (
    pd.read_csv(MISREAD / f"{name}.csv") for name in ("balanced_check", "judge_blanks", "judge_repeats")
)
SAID, PER_LABEL = (rows.astype(str) for rows in drawn_check("judge", 0))
SECOND = SAID.assign(worker_id="judge_2", label=SAID["label"].mask(SAID.index % 5 == 0, "pass"))
TICKS = pd.DataFrame(
    {"task_id": range(400), "label": np.resize([*["a", "b", "a|b"] * 8, "a|rare"], 400)}
).astype(str)
CASES = {
    "unmarked": BALANCED,
    "marked": BALANCED.assign(sample=BALANCED["status"].map({"expert": "balanced"})),
    "blanks": BLANKS,
    "repeats": REPEATS,
    "per label": stack(SAID, SECOND, PER_LABEL.assign(worker_id="expert", status="expert")),
    "per label, by people": stack(SAID, SECOND, PER_LABEL.assign(worker_id="ann")),
    "absent": stack(PANEL.query("worker_kind == 'human'"), PANEL.query("worker_id == 'judge'").head(1000)),
    "ticks": stack(
        TICKS.assign(worker_id="ann"),
        TICKS.assign(worker_id="bo"),
        TICKS.assign(worker_id="judge", worker_kind="model"),
        TICKS.assign(worker_id="judge_2", worker_kind="model", label=TICKS["label"].replace("a|rare", "a")),
    ).assign(criterion="ticks"),
    "panel": PANEL,
    "experts": stack(JUDGE, SAMPLE.assign(worker_id="reviewer", status="expert")),
    "person": stack(JUDGE, PERSON.head(200)),
    "picked": stack(JUDGE, PERSON.head(200), PERSON[200:].query("label == 'fail'").assign(sample="targeted")),
    "unchecked": stack(
        PANEL.query("worker_id != 'judge_poor' and worker_id != 'judge_constant'"),
        JUDGE.assign(worker_id="judge_new", task_id="x" + JUDGE["task_id"]),
    ),
    "drift": DRIFT,
    "drift_alone": DRIFT.query("worker_id == 'judge'"),
    "languages": by_language(),
    "stars": stack(
        STARS.astype(str),
        *(
            RATED.truth[["task_id"]].assign(worker_id=name, worker_kind="model", label=given).astype(str)
            for name, given in RATERS.items()
        ),
    ).assign(criterion="stars"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("judges"),
        aq_annotations=projects(
            {
                name: rows if "criterion" in rows else rows.assign(criterion="label")
                for name, rows in CASES.items()
            }
        ),
        aq_columns={"question": "criterion"},
        aq_questions={"stars": {"kind": "rating"}, "ticks": {"kind": "multi_select"}},
        aq_slices=["language"],
        aq_gates={"judge_accuracy": 0.75, "judge_coverage": 0.9},
    )


def judges(built, project):
    return built.rows("aq_judges", project=project, period="all", is_main=True).set_index("worker_id")


@pytest.mark.parametrize(("project", "reference"), [("experts", "expert"), ("person", "verdict")])
def test_a_judge_is_scored_against_whatever_exists(built, project, reference):
    sides = SAMPLE["label"], JUDGE["label"].head(200)
    found, matrix = judges(built, project).loc["judge"], metrics.confusion_matrix(*sides)
    assert (found["reference"], found["n"]) == (reference, 200) and pd.isna(found["human_accuracy"])
    assert list(found[["accuracy", "cohen_kappa"]]) == pytest.approx(
        [metrics.accuracy_score(*sides), metrics.cohen_kappa_score(*sides)]
    )
    width = found["cohen_kappa_ci_high"] - found["cohen_kappa_ci_low"]
    assert width == pytest.approx(3.92 * cohens_kappa(matrix).std_kappa, rel=0.05)
    cells = built.rows("aq_judge_confusion", project=project, period="all")
    assert (
        cells.pivot(index="reference_label", columns="assigned_label", values="n").to_numpy().tolist()
        == matrix.tolist()
    )
    labels = built.rows("aq_judge_labels", project=project, period="all").sort_values("label")
    assert list(labels["recall"]) == pytest.approx(metrics.recall_score(*sides, average=None))


@pytest.mark.parametrize("project", ["experts", "person", "picked"])
def test_the_share_is_corrected_by_the_random_sample(built, project):
    shares = JUDGE["label"].value_counts(normalize=True)
    expected = ((SAMPLE["label"] == "pass").groupby(JUDGE["label"].head(200)).mean() * shares).sum()
    found = built.row("aq_judge_labels", project=project, period="all", label="pass")
    assert list(found[["share", "corrected_share"]]) == pytest.approx([shares["pass"], expected])
    assert found["ci_low"] < expected < found["ci_high"] < found["share"]


def test_only_a_judge_as_good_as_a_person_can_stand_in(built):
    found = judges(built, "panel")
    assert found["can_stand_in"].to_dict() == {"judge": "yes", "judge_poor": "no", "judge_constant": "no"}
    assert found["cohen_kappa"]["judge_constant"] == 0
    assert "Judge judge_constant" in built.output


def test_ratings_are_scored_by_rank_and_leniency(built):
    found, means = (
        judges(built, "stars"),
        STARS.groupby("task_id")["label"].mean()[RATED.truth["task_id"]].to_numpy(),
    )
    for name, given in RATERS.items():
        assert list(found.loc[name, ["spearman", "leniency"]]) == pytest.approx(
            [spearmanr(given, means).statistic, np.mean(given - means)]
        )
    assert found["can_stand_in"].to_dict() == {"judge": "yes", "judge_lenient": "no", "judge_five": "no"}


def test_the_slice_on_which_it_cannot_stand_in_is_named(built):
    assert judges(built, "languages")["weak_slices"]["judge"] == "language fr"


def test_the_gate_holds_for_every_model(built):
    gates = built.rows("aq_gates", gate="judge_accuracy", period="all").set_index("project")["status"]
    assert list(gates[["panel", "experts", "unchecked", "drift_alone"]]) == [
        "fail",
        "pass",
        "inconclusive",
        "inconclusive",
    ]
    assert built.status("aq_gates_hold") == "fail"


@pytest.mark.parametrize(
    ("project", "moved"), [("drift", {"cohen_kappa", "share"}), ("drift_alone", {"share"})]
)
def test_drift_raises_an_alert(built, project, moved):
    alerts = built.rows("aq_changes", project=project, is_alert=True)
    assert set(alerts["metric"]) == moved
    assert alerts[["period", "judge_id", "cause"]].drop_duplicates().to_numpy().tolist() == [
        ["b3", "judge", "judge"]
    ]


def passing(built, project, judge="j"):
    return built.row("aq_judge_labels", project=project, period="all", worker_id=judge, label="pass")


@pytest.mark.parametrize(("project", "share"), [("marked", 0.892), ("unmarked", 0.892), ("blanks", 0.7425)])
def test_the_corrected_share_holds_the_truth_of_a_balanced_check_or_of_blanks(built, project, share):
    assert passing(built, project)["ci_low"] < share < passing(built, project)["ci_high"]
    flagged = built.rows("aq_input_warnings", project=project, blocks_pass=True)["code"]
    assert list(flagged) == ["unmarked_balanced_check"] * (project == "unmarked")


def test_blanks_count_against_a_judge(built):
    said, truth = (
        BLANKS[is_in].set_index("task_id")["label"]
        for is_in in (BLANKS["status"].isna(), BLANKS["status"].notna())
    )
    found = judges(built, "blanks").loc["j"]
    assert list(found[["coverage", "accuracy"]]) == pytest.approx(
        [said.notna().mean(), (said[truth.index] == truth).mean()]
    )
    assert found["can_stand_in"] == "no"
    assert built.row("aq_gates", project="blanks", gate="judge_coverage", period="all")["status"] == "fail"


def test_a_judge_without_rows_for_a_third_is_not_cleared(built):
    found = judges(built, "absent").loc["judge"]
    assert (found["coverage"], found["can_stand_in"]) == (pytest.approx(2 / 3), "unclear")
    assert passing(built, "absent", "judge")["ci_high"] - passing(built, "absent", "judge")["ci_low"] > 1 / 3


def test_repeats_are_runs(built):
    found, runs = (
        judges(built, "repeats").loc["j"],
        REPEATS[REPEATS["status"].isna()].groupby("task_id")["label"],
    )
    agreeing = runs.agg(lambda own: np.mean([one == other for one, other in combinations(own, 2)]))
    assert list(found[["n", "accuracy", "self_agreement"]]) == pytest.approx([150, 0.768, agreeing.mean()])
    assert built.rows("aq_input_warnings", project="repeats").empty


@pytest.mark.parametrize("project", ["per label", "per label, by people"])
@pytest.mark.parametrize(("judge", "answers"), [("judge", SAID), ("judge_2", SECOND)])
def test_a_check_per_label_of_one_judge_is_weighed_in_every_figure_of_all(built, project, judge, answers):
    drawn_by = SAID["label"][PER_LABEL.index]
    weights = drawn_by.map(SAID["label"].value_counts() / drawn_by.value_counts())
    sides = PER_LABEL["label"], answers["label"][PER_LABEL.index]
    found = [
        *judges(built, project).loc[judge, ["accuracy", "cohen_kappa"]],
        *passing(built, project, judge)[["precision", "recall"]],
    ]
    peers = [
        metrics.accuracy_score,
        metrics.cohen_kappa_score,
        *(partial(each, pos_label="pass") for each in (metrics.precision_score, metrics.recall_score)),
    ]
    assert found == pytest.approx([each(*sides, sample_weight=weights) for each in peers], abs=1e-5)


def test_a_judge_that_never_ticks_a_rare_option_cannot_stand_in(built):
    found = judges(built, "ticks")
    assert found["can_stand_in"].to_dict() == {"judge": "yes", "judge_2": "no"}
    assert '"rare"' in found["stand_in_reason"]["judge_2"]
