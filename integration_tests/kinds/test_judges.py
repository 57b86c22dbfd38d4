"""Model judges against experts, one person or several, beside scikit-learn, SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn import metrics
from statsmodels.stats.inter_rater import cohens_kappa

from cases import projects, stack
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
CASES = {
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
        aq_questions={"stars": {"kind": "rating"}},
        aq_slices=["language"],
        aq_gates={"judge_accuracy": 0.75},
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
