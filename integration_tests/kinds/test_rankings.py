"""The kind `ranking`, beside the same answers as pairs, evalica and krippendorff."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from cases import projects, stack
from contests import compared_items, ranked_items
from form_oracles import alpha
from harness import build
from pair_oracles import evalica_scores

PLAIN = ranked_items(np.linspace(1.5, -1.5, 5), 150, votes=3)
PLAIN.loc[::7, "label"] = PLAIN["label"][::7].str.replace(">", "=", n=1)
PLAIN.loc[::11, "label"] = PLAIN["label"][::11].str[:-5]
LEVELS = PLAIN["label"].map(lambda text: [level.split(" = ") for level in text.split(" > ")])


def pairs_of(levels):
    places = {item: place for place, level in enumerate(levels) for item in level}
    return [
        (one, other, ["left", "tie", "right"][np.sign(places[one] - places[other]) + 1])
        for one, other in combinations(sorted(places), 2)
    ]


PAIRS = pd.DataFrame(
    [
        (*ids, *pair)
        for ids, levels in zip(PLAIN[["task_id", "worker_id"]].to_numpy(), LEVELS, strict=True)
        for pair in pairs_of(levels)
    ],
    columns=["task_id", "worker_id", "left", "right", "label"],
)
CLOSE = np.linspace(0.4, -0.4, 5)
RANKINGS = {
    "plain": PLAIN,
    "lists": PLAIN.assign(
        label=LEVELS.map(json.dumps)
        .str.upper()
        .where(PLAIN.index % 3 == 1, PLAIN["label"].str.replace(" ", ""))
    ),
    "one": ranked_items(np.linspace(9, -9, 12), 1),
    "bad": stack(
        PLAIN, pd.DataFrame({"task_id": 0, "worker_id": list("xyz"), "label": ["m1", "m1 > M1", "[m1, "]})
    ),
    "best two": PLAIN.assign(label=PLAIN["label"].str[:7]),
    "judged": stack(
        PLAIN, ranked_items(np.linspace(15, -15, 5), 150, 1).assign(worker_id="judge", worker_kind="model")
    ),
}
COMPARED = {
    "pairs": PAIRS,
    "close": stack(*(compared_items(CLOSE, 100, seed).assign(worker_id=f"w{seed}") for seed in range(3))),
    "weaker left": compared_items(CLOSE / 2, 1000, side=0.41),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    cases = {"order": RANKINGS, "winner": COMPARED}
    return build(
        tmp_path_factory.mktemp("rankings"),
        aq_annotations=projects(
            {
                name: rows.astype(str).assign(question=question)
                for question, own in cases.items()
                for name, rows in own.items()
            }
        ),
        aq_columns={"question": "question", "cluster": None},
        aq_questions={"order": {"kind": "ranking"}, "winner": {"kind": "pairwise"}},
    ).succeeded()


def board(built, project, by="humans"):
    return built.rows("aq_rankings", project=project, ranked_by=by).set_index("item")


@pytest.mark.parametrize("project", ["plain", "lists", "bad"])
def test_scores_and_agreement_are_those_of_its_pairs(built, project):
    assert board(built, project)["score"].to_dict() == pytest.approx(
        evalica_scores(PAIRS).to_dict(), abs=0.02
    )
    units = PAIRS.assign(task_id=PAIRS["task_id"].astype(str) + PAIRS["left"] + PAIRS["right"])
    assert built.metric(project, "votes", "krippendorff_alpha")["value"] == pytest.approx(
        alpha(units, "nominal")
    )
    for metric in ("fleiss_kappa", "percent_agreement", "gwet_ac1"):
        assert built.metric(project, "votes", metric)["value"] == pytest.approx(
            built.metric("pairs", "votes", metric)["value"]
        )


def test_one_ranking_is_one_observation(built):
    assert built.metric("plain", "votes", "fleiss_kappa")["n"] == 150
    assert board(built, "plain")["n"]["m0"] == pytest.approx(PLAIN["label"].str.contains("m0").sum())
    assert set(board(built, "one")["rank_low"]) == {1}


def test_a_ranking_of_one_item_or_with_one_twice_is_set_aside(built):
    assert built.outcomes("bad") == {"vote": len(PLAIN), "bad_ranking": 3}


def test_a_judge_is_scored_on_the_pairs_and_has_its_own_board(built):
    votes = PAIRS.assign(is_same=PAIRS["label"] == "left").groupby(["task_id", "worker_id"])["is_same"].mean()
    judge = built.row("aq_judges", project="judged", period="all")
    assert judge["accuracy"] == pytest.approx(votes.mean(), abs=0.002) and judge["can_stand_in"] == "yes"
    assert list(board(built, "judged", "judge")["rank"]) == [1, 2, 3, 4, 5]


def test_close_items_do_not_fail_a_sound_leaderboard(built):
    card = built.row("aq_scorecard", project="close", period="all")
    assert (card["status"], card["decided_by"]) == ("pass", "rank_reliability") and card["fleiss_kappa"] < 0.1
    assert "close_items" in card["finding_codes"] and "low_agreement" not in card["finding_codes"]


def test_an_item_is_not_punished_for_its_side(built):
    assert evalica_scores(COMPARED["weaker left"]).idxmax() != "m0"
    rows = COMPARED["weaker left"]
    left, right = (
        pd.get_dummies(rows[side]).reindex(columns=[f"m{n}" for n in range(1, 5)], fill_value=0) * 1.0
        for side in ("left", "right")
    )
    scores = np.append(
        0,
        sm.Logit(rows["label"] == "left", (left - right).astype(float).assign(side=1))
        .fit(disp=0)
        .params[:-1],
    )
    found = board(built, "weaker left")
    assert (
        list(found["score"]) == pytest.approx(scores - scores.mean(), abs=0.01)
        and found["rank_high"]["m0"] <= 2
    )


def test_argillas_rankings_are_read_as_such(tmp_path):
    path = Path(__file__).parents[1] / "support" / "misread" / "argilla_ranking_nested.json"
    assert sorted(build(tmp_path, aq_annotations=path).succeeded().table("aq_rankings")["item"]) == list(
        "abc"
    )


def test_label_studios_rankings_are_read_as_such(tmp_path):
    def annotation(worker):
        value = {"ranker": {"rank": ["b", "a", "c"] if worker else ["b", "c", "a"]}}
        return {"completed_by": worker, "result": [{"from_name": "rank", "type": "ranker", "value": value}]}

    tasks = [
        {"id": n, "data": {"text": str(n)}, "annotations": list(map(annotation, range(3)))} for n in range(9)
    ]
    (tmp_path / "tasks.json").write_text(json.dumps(tasks))
    assert set(
        build(tmp_path, aq_annotations=tmp_path / "tasks.json").succeeded().table("aq_tasks")["verdict"]
    ) == {"b > a > c"}


def test_workers_who_list_only_their_best_are_pointed_out(built):
    said = [
        built.row("aq_scorecard", project=name, period="all")["leaders"] for name in ("best two", "plain")
    ]
    assert ["left out" in each for each in said] == [True, False]
