"""Forms: several questions, ratings and multi-select, against the peers and against planted truth."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from cases import MARTS, projects, stack
from engines import assert_same_rows
from form_oracles import alpha, set_alpha, ticks
from forms import OPTIONS, QUESTIONS, Rater, long_shape, simulate_form, team
from harness import build

ODD = [Rater("guesser", guesses=True), Rater("lenient", leniency=1), Rater("careless", slips=0.3)]
FORM = simulate_form(team(9) + ODD, 900, 4, controls=60, hard_language="fr")
# Some tasks keep only one vote, and some are annotated again.
FIRST = FORM.answers.sample(frac=0.8, random_state=0).assign(round=1)
AGAIN = FORM.answers.drop(FIRST.index).query("control_stars == ''").assign(round=2)
WIDE = pd.concat([FIRST, AGAIN[AGAIN["task_id"].isin(FIRST["task_id"])]])
EXPERTS = FORM.truth[FORM.truth["task_id"].isin(FIRST["task_id"])].head(200)
VOTES = FIRST.query("control_stars == ''")
CONTROLS = FIRST.query("control_stars != ''")
WORDS = ["awful", "bad", "fair", "good", "great"]


def weeks(*pools):
    forms = (simulate_form(pool, 500, seed=n, prefix=f"b{n}_") for n, pool in enumerate(pools))
    return pd.concat(form.answers.assign(batch=f"b{n}") for n, form in enumerate(forms))


def stars_of(form):
    return long_shape(form).query("criterion == 'stars'")


def rare_option():
    """One worker never ticks an option that is due on one task in a hundred, and is otherwise the best."""
    raters = [*team(5), Rater("nearly", slips=0.01)]
    answers = simulate_form(raters, 1500, options=OPTIONS | {"zebra": 0.01}).answers
    is_theirs = answers["worker_id"] == "nearly"
    answers.loc[is_theirs, "issues"] = answers["issues"].str.replace(r"\|?zebra", "", regex=True)
    return long_shape(answers).query("criterion == 'issues'")


def two_queues():
    """Two equal teams that share no task, of which one gets only the good ones."""
    good, bad = (simulate_form(team(4, first=n), 400, seed=n, prefix=f"q{n}_") for n in (1, 5))
    kept = (
        form.answers[form.answers["task_id"].isin(form.truth.query(rule)["task_id"])]
        for form, rule in [(good, "stars > 3"), (bad, "stars < 3")]
    )
    return stars_of(pd.concat(kept))


BIASED = simulate_form(team(8, leniency=-0.8), 800)
FINE = stars_of(simulate_form(team(6), 2500).answers)
FINE["label"] = (
    (FINE["label"].astype(float) * 18 + np.random.default_rng(0).uniform(0, 10, len(FINE)))
    .round(3)
    .astype(str)
)
FEW_TICKS = pd.DataFrame(
    {"task_id": np.arange(3000) // 3, "worker_id": np.arange(3000) % 3, "criterion": "issues"}
)
FEW_TICKS["label"] = np.where(FEW_TICKS["task_id"] < 2, "tone", "")
CASES = {
    "form": long_shape(WIDE),
    "words": stars_of(WIDE.query("control_stars == ''")).assign(
        label=lambda rows: rows["label"].map(lambda text: WORDS[int(text) - 1])
    ),
    "drift": long_shape(weeks(*[team(8)] * 3, team(8, noise=1.1, slips=0.2))),
    "turnover": long_shape(weeks(*[team(8)] * 3, team(4) + team(4, first=9, noise=1.5, slips=0.3))),
    "leaning": stars_of(weeks(*[team(8)] * 3, team(1, leniency=1) + team(7, first=2))),
    "hard": stars_of(simulate_form(team(8), 600, hard_language="fr").answers),
    "rare": rare_option(),
    "queues": two_queues(),
    "biased": stars_of(BIASED.answers),
    "fine": FINE,
    "few_ticks": FEW_TICKS,
    "nothing": FEW_TICKS.assign(label=""),
    "constant": FEW_TICKS.assign(criterion="stars", label="5"),
    "alone": long_shape(FORM.answers.query("control_stars == ''").drop_duplicates("task_id")),
    "only_controls": long_shape(CONTROLS),
    "one_task": long_shape(FORM.answers.head(4)),
}
GATES = {
    "fleiss_kappa": 0.1,
    "projects": {
        "form": {
            "questions": {
                "stars": {"rmse": 0.05, "expert_mae": 1},
                "issues": {"krippendorff_alpha": {"unsafe": 0.99}},
            }
        }
    },
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    experts = {"form": long_shape(EXPERTS), "biased": stars_of(BIASED.truth.head(80))}
    return build(
        tmp_path_factory.mktemp("forms"),
        aq_annotations=projects(CASES).astype({"round": str}),
        aq_expert_labels=projects(experts),
        aq_labels=pd.DataFrame({"project": "words", "label": WORDS, "position": range(1, 6)}),
        aq_columns={"question": "criterion"},
        aq_questions=QUESTIONS,
        aq_slices=["language", "vendor"],
        aq_gates=GATES,
        aq_audit_rate=0.05,
    )


def value(built, question, comparison, metric, label=None, project="form"):
    keys = {
        "project": project,
        "question": question,
        "comparison": comparison,
        "metric": metric,
        "label": label,
    }
    return built.row("aq_metrics", period="all", **keys)["value"]


def card(built, project, question):
    return built.row("aq_scorecard", project=project, question=question, period="all")


def tasks(built, question, project="form"):
    return built.rows("aq_tasks", project=project, question=question, round=1).set_index("task_id")


def workers(built, question, project="form"):
    return built.rows("aq_workers", project=project, question=question, period="all").set_index("worker_id")


AGREEMENTS = [
    ("stars", "ordinal_alpha", lambda votes: alpha(votes, "ordinal")),
    ("stars", "interval_alpha", lambda votes: alpha(votes, "interval")),
    ("issues", "jaccard_alpha", lambda votes: set_alpha(votes, "jaccard")),
    ("issues", "masi_alpha", lambda votes: set_alpha(votes, "masi")),
    ("send", "krippendorff_alpha", lambda votes: alpha(votes, "nominal")),
    ("stars", "mean_rating", lambda votes: votes.groupby("task_id")["label"].mean().mean()),
]


@pytest.mark.parametrize(("question", "metric", "peer"), AGREEMENTS)
def test_agreement_equals_the_peers_in_the_whole_and_in_each_slice(built, question, metric, peer):
    votes = VOTES.assign(label=VOTES[question])
    assert value(built, question, "votes", metric) == pytest.approx(peer(votes), abs=1e-9)
    for name in ["language", "vendor"]:
        found = built.rows(
            "aq_slices", project="form", question=question, metric=metric, slice=name
        ).set_index("slice_value")
        expected = {key: peer(rows) for key, rows in votes.groupby(name)}
        assert found["value"].to_dict() == pytest.approx(expected, abs=1e-9)
        assert found["n_votes"].to_dict() == votes.groupby(name).size().to_dict()


@pytest.mark.parametrize("option", OPTIONS)
def test_each_option_has_its_alpha_and_its_share(built, option):
    votes = VOTES.assign(label=VOTES["issues"].str.contains(option))
    assert value(built, "issues", "votes", "krippendorff_alpha", option) == pytest.approx(
        alpha(votes, "nominal")
    )
    majority = votes.groupby("task_id")["label"].mean() > 0.5
    assert value(built, "issues", "votes", "prevalence", option) == pytest.approx(majority.mean())
    assert tasks(built, "issues")["verdict"].str.contains(option).to_dict() == majority.to_dict()


def test_ratings_are_compared_as_scikit_learn_does(built):
    means = VOTES.groupby("task_id")["stars"].mean()
    later = WIDE.query("round == 2").groupby("task_id")["stars"].mean()
    audited = VOTES.merge(EXPERTS, on="task_id")
    shared = VOTES[VOTES.duplicated("task_id", keep=False)]
    for comparison, pair in {
        "vote_vs_expert": (audited["stars_y"], audited["stars_x"]),
        "verdict_vs_expert": (EXPERTS["stars"], means[EXPERTS["task_id"]]),
        "vote_vs_control": (CONTROLS["control_stars"].astype(int), CONTROLS["stars"]),
        "vote_vs_verdict": (means[shared["task_id"]], shared["stars"]),
        "reannotation_vs_original": (means[later.index], later),
    }.items():
        assert value(built, "stars", comparison, "mae") == pytest.approx(metrics.mean_absolute_error(*pair))
        assert value(built, "stars", comparison, "rmse") == pytest.approx(
            metrics.root_mean_squared_error(*pair)
        )
        if comparison != "vote_vs_control":
            assert value(built, "stars", comparison, "closeness") == pytest.approx(metrics.r2_score(*pair))
    own = CONTROLS.query("worker_id == 'lenient'")
    expected = metrics.mean_absolute_error(own["control_stars"].astype(int), own["stars"])
    assert list(workers(built, "stars").loc["lenient", ["control_mae", "n_control"]]) == pytest.approx(
        [expected, len(own)]
    )


def test_options_are_compared_as_scikit_learn_does(built):
    audited = VOTES.merge(EXPERTS, on="task_id")
    for comparison, sides in {
        "vote_vs_expert": (audited["issues_y"], audited["issues_x"]),
        "verdict_vs_expert": (EXPERTS["issues"], tasks(built, "issues")["verdict"][EXPERTS["task_id"]]),
        "vote_vs_control": (CONTROLS["control_issues"], CONTROLS["issues"]),
    }.items():
        pair = [ticks(side, OPTIONS) for side in sides]
        assert value(built, "issues", comparison, "micro_f1") == pytest.approx(
            metrics.f1_score(*pair, average="micro")
        )
        for name, peer in [("precision", metrics.precision_score), ("recall", metrics.recall_score)]:
            found = [value(built, "issues", comparison, name, option) for option in OPTIONS]
            assert found == pytest.approx(peer(*pair, average=None))


def test_a_slice_is_scored_against_the_projects_verdicts(built):
    votes = VOTES[VOTES.duplicated("task_id", keep=False)].join(tasks(built, "send")["verdict"], on="task_id")
    audited = VOTES.join(tasks(built, "send")["verdict"], on="task_id").merge(EXPERTS, on="task_id")
    audited = audited.drop_duplicates(["task_id", "vendor"])
    for comparison, right in {
        "vote_vs_verdict": (votes["send"] == votes["verdict"]).groupby(votes["vendor"]),
        "verdict_vs_expert": (audited["send_y"] == audited["verdict"]).groupby(audited["vendor"]),
        "vote_vs_control": (CONTROLS["send"] == CONTROLS["control_send"]).groupby(CONTROLS["vendor"]),
    }.items():
        found = built.rows(
            "aq_slices",
            project="form",
            question="send",
            slice="vendor",
            comparison=comparison,
            metric="accuracy",
        ).set_index("slice_value")
        expected = right.mean()
        assert found["value"].to_dict() == pytest.approx(expected.to_dict())
        assert found["difference"]["north"] == pytest.approx(expected["north"] - expected["south"])


def test_the_weak_slice_is_marked_and_named(built):
    # All the odd raters work for one vendor.
    assert 'The weakest slice is vendor "north"' in card(built, "form", "stars")["diagnosis"]
    hard = built.row("aq_slices", project="hard", question="stars", slice_value="fr", metric="ordinal_alpha")
    assert hard["is_different"] and hard["difference"] < 0
    assert not built.rows("aq_slices", project="fine")["is_different"].any()


def test_best_answers_beat_the_plain_ones_off_the_audit(built):
    truth = FORM.truth.set_index("task_id")
    stars, issues = (tasks(built, name).query("expert_label.isna()") for name in ("stars", "issues"))
    best, mean = (stars[name] - truth["stars"][stars.index] for name in ("best_value", "mean_value"))
    assert (best**2).mean() < 0.8 * (mean**2).mean()
    assert 0.9 < (best.abs() < 1.96 * stars["best_value_error"]).mean() < 0.99
    due = ticks(truth["issues"][issues.index], OPTIONS)
    best, majority = (
        metrics.f1_score(due, ticks(issues[name], OPTIONS), average="micro")
        for name in ("best_label", "verdict")
    )
    assert best > majority + 0.02


def test_the_audit_scores_best_answers_that_have_not_seen_it(built):
    stars, issues = (tasks(built, name).loc[EXPERTS["task_id"]] for name in ("stars", "issues"))
    assert list(stars["best_value"]) == list(EXPERTS["stars"])
    assert list(issues["best_label"]) == list(EXPERTS["issues"].replace("", "(none)"))
    assert 0.3 < card(built, "form", "stars")["shipped_rmse"] < 0.6
    assert 0.8 < card(built, "form", "issues")["shipped_micro_f1"] < 0.98


def test_experts_correct_a_team_that_is_harsh_together(built):
    found = (
        tasks(built, "stars", "biased").query("expert_label.isna()").join(BIASED.truth.set_index("task_id"))
    )
    assert (found["mean_value"] - found["stars"]).mean() < -0.6
    assert abs((found["best_value"] - found["stars"]).mean()) < 0.15


def test_a_team_with_good_tasks_is_not_lenient(built):
    assert workers(built, "stars", "queues")["leniency"].abs().max() < 0.15


def test_words_with_positions_are_their_numbers(built):
    assert card(built, "words", "stars")["ordinal_alpha"] == pytest.approx(
        card(built, "form", "stars")["ordinal_alpha"]
    )
    found = tasks(built, "stars", "words")
    assert list(found["best_label"]) == [WORDS[round(best) - 1] for best in found["best_value"]]


def test_continuous_scores_are_no_classes(built):
    assert FINE["label"].nunique() > 5000
    scores = FINE["label"].astype(float)
    within = scores.groupby(FINE["task_id"]).var().mean()
    assert card(built, "fine", "stars")["interval_alpha"] == pytest.approx(1 - within / scores.var())
    assert built.rows("aq_confusion", project="fine").empty


def test_workers_get_an_action_per_question_and_one_for_the_form(built):
    stars, issues = workers(built, "stars"), workers(built, "issues")
    assert list(stars["action"][["guesser", "lenient", "careless"]]) == ["remove", "retrain", "keep"]
    assert list(issues["action"][["guesser", "lenient", "careless"]]) == ["remove", "keep", "retrain"]
    assert stars["form_action"].to_dict() == dict.fromkeys(stars.index, "keep") | {
        "guesser": "remove",
        "lenient": "retrain",
        "careless": "retrain",
    }
    assert stars["weak_questions"]["careless"] == "issues, send"
    # The ends of the scale cut their extra star short.
    assert 0.6 < stars["leniency"]["lenient"] < 1 and "higher" in stars["action_reason"]["lenient"]


def test_one_rare_option_does_not_cost_a_good_worker_their_work(built):
    assert workers(built, "issues", "rare")["action"]["nearly"] == "keep"


@pytest.mark.parametrize(("question", "metric"), [("stars", "ordinal_alpha"), ("issues", "jaccard_alpha")])
@pytest.mark.parametrize("cause", ["drift", "turnover"])
def test_a_fall_raises_an_alert_with_its_cause(built, question, metric, cause):
    alerts = built.rows("aq_changes", project=cause, question=question, metric=metric, is_alert=True)
    assert alerts[["period", "cause"]].to_numpy().tolist() == [["b3", cause]]


def test_a_rater_who_grows_lenient_is_flagged(built):
    assert workers(built, "stars", "leaning")["drift"].dropna().to_dict() == {"r01": "more liberal"}


def test_a_queue_lists_a_task_once_with_its_questions(built):
    queue = built.rows("aq_queue", project="form")
    assert not queue.duplicated(["queue", "task_id"]).any()
    relabel = queue[queue["queue"] == "relabel"]
    assert len(relabel) == int(0.05 * VOTES["task_id"].nunique())
    assert (
        set(relabel["question"]) == set(QUESTIONS)
        and relabel["questions"].str.contains("|", regex=False).any()
    )
    assert set(queue[queue["queue"] == "expert_audit"]["questions"]) == {"issues|send|stars"}


def test_gates_follow_the_kind_and_the_question(built):
    gates = built.rows("aq_gates", project="form", period="all", is_built_in=False)
    assert gates.set_index(["question", "gate"])["status"].to_dict() == {
        ("send", "fleiss_kappa"): "pass",
        ("stars", "rmse"): "fail",
        ("stars", "expert_mae"): "pass",
        ("issues", "krippendorff_alpha:unsafe"): "fail",
    }
    assert (built.returncode, built.status("aq_gates_hold")) == (1, "fail")
    assert "form, period all: FAIL  (1 of 3 questions pass)" in built.output


@pytest.mark.parametrize("project", ["nothing", "constant", "alone", "one_task"])
def test_thin_evidence_does_not_pass(built, project):
    cards = built.rows("aq_scorecard", project=project, period="all").query("kind != 'choice'")
    assert set(cards["status"]) == {"inconclusive"}
    assert built.rows("aq_tasks", project=project)["best_label"].notna().all()


def test_two_ticked_tasks_in_a_thousand_do_not_make_agreement_certain(built):
    found = built.row("aq_metrics", project="few_ticks", period="all", metric="jaccard_alpha")
    assert found["value"] == 1 and found["ci_low"] < 0.9


def test_nothing_is_claimed_of_a_lone_answer(built):
    assert tasks(built, "stars", "alone")["best_value_error"].isna().all()
    assert tasks(built, "issues", "alone")["best_label_probability"].isna().all()
    assert card(built, "only_controls", "stars")["control_closeness"] > 0


def test_a_wide_form_in_any_spelling_gives_the_marts_of_the_long_one(built, tmp_path):
    wide = WIDE.assign(project="form").reset_index(drop=True)
    lists = wide["issues"].map(lambda text: text.split("|")[::-1] if text else [])
    spellings = [
        lists.map(json.dumps),
        lists.map(str),
        lists.map(" ; ".join),
        lists.map(lambda names: "{" + ",".join(names) + "}"),
    ]
    wide["issues"] = np.choose(wide.index % len(spellings), [rows.to_numpy(object) for rows in spellings])
    wide["control_issues"] = wide["control_issues"].str.replace("|", ";")
    experts = EXPERTS.assign(issues=EXPERTS["issues"].str.replace("|", ";"))
    found = build(
        tmp_path,
        aq_annotations=stack(wide.rename(columns={"stars": "Star Rating", "control_stars": "gold"})),
        aq_expert_labels=experts,
        aq_questions=QUESTIONS
        | {
            "stars": {"kind": "rating", "column": "star_rating", "control": "gold"},
            "issues": {"kind": "multi_select", "separator": ";"},
        },
        aq_slices=["language", "vendor"],
        aq_gates=GATES,
        aq_audit_rate=0.05,
    )
    for mart in MARTS:
        assert_same_rows(found.table(mart), built.rows(mart, project="form"))


def test_the_to_do_list_names_a_worker_once_for_the_whole_form(built):
    todos = built.rows("aq_todos", project="form").set_index("code")
    assert todos["todo"]["remove_workers"].endswith("(1): guesser.")
    assert todos["n"]["retrain_workers"] == 2 and todos["is_of_form"]["retrain_workers"]
