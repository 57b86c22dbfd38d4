"""What is said about a person, in every kind. All labels are simulated."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teams
from any_kind import DRAWS
from harness import build

TASKS, ACCUSED = 500, ["retrain", "remove"]
QUESTIONS = {kind: {"kind": kind} for kind in DRAWS}
QUESTIONS |= {f"{kind} taste": {"kind": kind, "subjective": True} for kind in DRAWS}
QUESTIONS["pairwise"] = QUESTIONS["pairwise"] | {"left": "left", "right": "right"}
QUESTIONS["pairwise taste"] = QUESTIONS["pairwise"] | {"subjective": True}


def simulated(kind, ids, answer, audit=0, votes=4, seat=None):
    """`answer` takes a worker's role, a task's number, its truth, another view of it, and a guess."""
    rng, draw = np.random.default_rng(5), DRAWS[kind]
    views = [(draw(rng), draw(rng)) for _ in range(TASKS)]
    task, worker = teams.dealt(rng, len(ids), TASKS, votes)
    names = ids[worker] if seat is None else seat(task, ids[worker])
    roles = [name.split()[0] for name in names]
    labels = [
        answer(role, n, *views[n], draw(rng), rng.random()) for role, n in zip(roles, task, strict=True)
    ]
    truth = [truth for truth, _ in views]
    return teams.team_of(task, names, labels, truth, range(audit), role=roles, left="a", right="b")


def careful(role, n, truth, other, guess, luck):
    return guess if luck < 0.03 else other if role == "usual" and n % 4 == 0 else truth


def on_hard_tasks(role, n, truth, other, guess, luck):
    return guess if luck < (0.45 if n % 4 == 0 else 0.05) else truth


def in_camps(role, n, truth, other, guess, luck):
    return guess if luck < 0.05 or role == "guesser" else other if role == "few" and n % 2 else truth


def by_taste(role, n, truth, other, guess, luck):
    return guess if luck < {"guesser": 1, "odd": 0.65}.get(role, 0.4) else truth


def seniors(task, names):
    return np.where(task % 4 == 0, np.char.add("senior ", (np.arange(len(task)) % 3).astype(str)), names)


def with_habits(kind):
    constant = "(none)" if kind == "spans" else DRAWS[kind](np.random.default_rng(0))
    other = {"left": "right", "right": "left", "red": "green", "green": "red"}

    def answer(role, n, truth, _, guess, luck):
        own = guess if luck < 0.05 else truth
        if role == "reversed":
            swapped = re.sub("left|right|red|green", lambda found: other[found[0]], own)
            swapped = " > ".join(reversed(own.split(" > "))) if kind == "ranking" else swapped
            return str(8 - int(own)) if kind == "rating" else swapped
        return constant if role == "constant" else own

    return simulated(kind, teams.named(usual=8, reversed=1, constant=1), answer)


def designs(kind):
    yield "careful", kind, simulated(kind, teams.named(usual=10, careful=2), careful, audit=200)
    yield "hard", kind, simulated(kind, teams.named(usual=9), on_hard_tasks, votes=3, seat=seniors)
    yield "camps", kind, simulated(kind, teams.named(many=6, few=4, guesser=1), in_camps)
    yield "habits", kind, with_habits(kind)
    yield "taste", f"{kind} taste", simulated(kind, teams.named(usual=8, odd=1, guesser=1), by_taste, votes=5)


@pytest.fixture(scope="module")
def inputs():
    listed = [each for kind in DRAWS for each in designs(kind)]
    answers, experts = (
        pd.concat(team[side].assign(project=name, question=question) for name, question, team in listed)
        for side in (0, 1)
    )
    misread = pd.read_csv(Path(__file__).parents[1] / "support" / "misread" / "reversed_scale.csv", dtype=str)
    answers["group"] = answers.pop("role").where(answers["project"] == "camps", "all")
    misread = misread.assign(project="reversed scale", question="rating", group="all")
    return pd.concat([answers, misread.drop(columns="worker_kind")]), experts


@pytest.fixture(scope="module")
def built(tmp_path_factory, inputs):
    answers, experts = inputs
    settings = {"aq_questions": QUESTIONS, "aq_slices": ["group"], "aq_columns": {"question": "question"}}
    return build(
        tmp_path_factory.mktemp("fair"), aq_annotations=answers, aq_expert_labels=experts, **settings
    ).succeeded()


def team(built, project, question):
    rows = built.rows("aq_workers", project=project, question=question, period="all")
    return rows.set_index(rows["worker_id"].str.split().str[0].rename("role"))


def card(built, project, question):
    return built.row("aq_scorecard", project=project, question=question, period="all")


@pytest.mark.parametrize("kind", DRAWS)
class TestEveryKind:
    def test_experts_outrank_the_crowd(self, built, inputs, kind):
        rows = team(built, "careful", kind).loc["careful"]
        assert list(rows["action"]) == ["keep"] * 2
        assert "minority_is_right" in card(built, "careful", kind)["finding_codes"]
        votes = inputs[0].query("project == 'careful' and question == @kind")
        checked = votes["worker_id"][votes["task_id"].astype(int) < 200].value_counts()
        assert list(rows["n_checked"]) == list(checked[rows["worker_id"]])

    def test_those_who_alone_get_the_hard_tasks_need_evidence(self, built, kind):
        rows = team(built, "hard", kind)
        assert (set(rows.loc["senior", "action"]), set(rows.loc["usual", "action"])) == (
            {"needs_evidence"},
            {"keep"},
        )
        assert rows["camp"].isna().all()

    def test_camps_are_found_and_only_the_guesser_is_accused(self, built, kind):
        rows = team(built, "camps", kind)
        assert rows["camp"].fillna("").groupby("role").agg(set).to_dict() == {
            "many": {"A"},
            "few": {"B"},
            "guesser": {""},
        }
        assert list(rows.index[rows["action"].isin(ACCUSED)]) == ["guesser"]
        assert (
            'follow the slice group: mostly "many" in A and "few" in B'
            in card(built, "camps", kind)["diagnosis"]
        )

    def test_a_mendable_cause_is_named(self, built, kind):
        rows = team(built, "habits", kind)
        assert set(rows.loc["usual", "action"]) == {"keep"}
        assert list(rows.loc[["reversed", "constant"], "action"]) == ["retrain", "remove"]
        habits = {"ranking": "worst to best", "text": "and change"}
        assert habits.get(kind, "revers") in rows.loc["reversed", "action_reason"]
        # Of these kinds, one answer for every task shows only as guessing.
        cause = "guessing" if kind in ("ranking", "boxes", "text") else "constant"
        assert cause in rows.loc["constant", "action_reason"]

    def test_where_people_may_differ_only_the_guesser_is_accused(self, built, kind):
        rows = team(built, "taste", f"{kind} taste")
        assert list(rows.index[rows["action"].isin(ACCUSED)]) == ["guesser"]
        assert card(built, "taste", f"{kind} taste")["status"] == "pass"


def test_every_reason_gives_counts_and_every_figure_is_in_its_range(built):
    rows = built.table("aq_workers")
    assert rows["action_reason"].str.contains(r"\d+ of \d+ .*, where others").all()
    assert rows["informedness"].dropna().between(-1, 1).all()


def test_the_reversed_scale_that_was_once_taken_for_guessing(built):
    rows = team(built, "reversed scale", "rating")
    assert list(rows.index[rows["action"].isin(ACCUSED)]) == ["u3"]
    assert rows.loc["u3", "action"] == "retrain"
    assert "reversed" in rows.loc["u3", "action_reason"]


@pytest.mark.parametrize("kind", sorted(DRAWS.keys() - {"spans", "ranking", "boxes", "text"}))
def test_the_shares_of_the_votes_are_counted_by_task_and_by_slice(built, inputs, kind):
    votes = inputs[0].query("project == 'camps' and question == @kind")
    given = votes["label"].str.get_dummies("|")
    by_task = given.groupby(votes["task_id"]).mean().stack()
    found = built.rows("aq_task_labels", project="camps", question=kind).set_index(["task_id", "label"])
    assert found["vote_share"].to_dict() == pytest.approx(by_task[by_task > 0].to_dict())
    assert found["n_votes"].sum() == given.sum().sum()
    found = built.rows("aq_slices", project="camps", question=kind, metric="vote_share")
    assert found.set_index(["slice_value", "label"])["value"].to_dict() == pytest.approx(
        given.groupby(votes["group"]).mean().stack().to_dict()
    )
