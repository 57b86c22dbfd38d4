"""Pairwise answers: rankings against evalica, swapped orders, position bias and the comparison queue."""

import numpy as np
import pandas as pd
import pytest

from cases import projects, stack
from evaluations import simulate_pairs, swapped
from harness import build
from pair_oracles import evalica_scores

SCORES = np.linspace(1, -1, 8)
PLAIN = simulate_pairs(SCORES, 900)
ONE_EACH = PLAIN.drop_duplicates("task_id")
THIRD = PLAIN.index % 3 == 2
MIXED = pd.concat([PLAIN[~THIRD], swapped(PLAIN[THIRD])])
NAMES = np.select(
    [PLAIN["label"] == "left", PLAIN["label"] == "right"], [PLAIN["left"], PLAIN["right"]], "Tie (bothbad)"
)
ARENA = PLAIN["label"].map({"left": "model_a", "right": "B is better", "tie": "draw"})
# The better item always stands left, and w000 picks the right one whatever it is.
SORTED = pd.concat([PLAIN.query("left < right"), swapped(PLAIN.query("left > right"))])
SORTED.loc[SORTED["worker_id"] == "w000", "label"] = "right"
JUDGE = ONE_EACH.assign(worker_id="judge", worker_kind="model", label="left")
CASES = {
    "plain": stack(PLAIN, JUDGE.assign(label=swapped(ONE_EACH)["label"])),
    "mixed": MIXED,
    "spelt": PLAIN.assign(label=np.where(THIRD, ARENA, NAMES)),
    "by_prompt": PLAIN.assign(
        task_id=PLAIN.groupby(["left", "right", "worker_id"]).cumcount().astype(str)
    ).query("left < right"),
    "sorted": SORTED,
    "both_orders": stack(PLAIN, JUDGE, swapped(JUDGE).assign(label="left")),
    "guessers": simulate_pairs(SCORES, 1500, guessers=4),
    "loser": stack(PLAIN, ONE_EACH.head(6).assign(task_id=list("uvwxyz"), right="loser", label="left")),
    "islands": stack(PLAIN, ONE_EACH.head(4).assign(task_id=list("wxyz"), left="x", right="y")),
    "stray": PLAIN.assign(label=PLAIN["label"].mask(PLAIN.index < 5, "m999")),
    "unclear_experts": MIXED,
    "only_judge": JUDGE,
}
EXPERTS = ONE_EACH.head(300).drop(columns="worker_id")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    experts = {"plain": EXPERTS, "mixed": swapped(EXPERTS), "unclear_experts": EXPERTS[["task_id", "label"]]}
    return build(
        tmp_path_factory.mktemp("pairs"),
        aq_annotations=projects(CASES),
        aq_expert_labels=projects(experts),
        aq_questions={"label": {"kind": "pairwise"}},
    ).succeeded()


def board(built, project, ranked_by="humans"):
    return built.rows("aq_rankings", project=project, ranked_by=ranked_by).set_index("item").sort_index()


def card(built, project):
    return built.row("aq_scorecard", project=project, period="all")


@pytest.mark.parametrize(
    ("ranker", "answers"), [("humans", PLAIN), ("judge", CASES["plain"].query("worker_id == 'judge'"))]
)
def test_scores_are_evalicas(built, ranker, answers):
    logs = evalica_scores(answers)
    found = board(built, "plain", ranker)
    assert found["score"].to_dict() == pytest.approx(logs.to_dict(), abs=0.01)
    assert found["rank"].to_dict() == logs.rank(ascending=False).to_dict()
    assert found["n"].to_dict() == pd.concat([answers["left"], answers["right"]]).value_counts().to_dict()


def test_intervals_are_those_of_refitting_resampled_tasks(built):
    rng, logs = np.random.default_rng(0), []
    for _ in range(300):
        weights = rng.multinomial(900, [1 / 900] * 900).repeat(3).astype(float)
        logs.append(evalica_scores(PLAIN, weights))
    spread = pd.DataFrame(logs).std()
    found = board(built, "plain")
    assert ((found["ci_high"] - found["ci_low"]) / 3.92).to_dict() == pytest.approx(
        spread.to_dict(), rel=0.15
    )


@pytest.mark.parametrize("project", ["mixed", "spelt"])
def test_order_and_spelling_change_no_figure(built, project):
    assert list(board(built, project)["score"]) == pytest.approx(list(board(built, "plain")["score"]))
    assert card(built, project)["fleiss_kappa"] == pytest.approx(card(built, "plain")["fleiss_kappa"])


def test_an_expert_label_follows_its_own_order_or_raises_a_doubt(built):
    assert card(built, "mixed")["expert_accuracy"] == card(built, "plain")["expert_accuracy"] > 0.7
    assert (
        built.row("aq_input_warnings", code="expert_order_unknown", blocks_pass=True)["project"]
        == "unclear_experts"
    )


def test_an_id_with_several_pairs_is_a_task_for_each(built):
    assert built.outcomes("by_prompt") == {"vote": len(CASES["by_prompt"])}
    assert "0|m000|m001" in set(built.rows("aq_tasks", project="by_prompt")["task_id"])


def test_position_bias_is_of_the_order_shown(built):
    side = MIXED["label"].map({"left": 1, "tie": 0, "right": -1})
    assert card(built, "mixed")["position_bias"] == pytest.approx(side.mean())
    workers = built.rows("aq_workers", project="mixed", period="all").set_index("worker_id")
    assert workers["position_bias"].to_dict() == pytest.approx(
        side.groupby(MIXED["worker_id"]).mean().to_dict()
    )
    assert not workers["is_position_biased"].any()


def test_nobody_is_flagged_because_the_better_item_stands_left(built):
    assert list(
        built.rows("aq_workers", project="sorted", period="all", is_position_biased=True)["worker_id"]
    ) == ["w000"]
    assert "position_bias" in card(built, "sorted")["finding_codes"]


def test_a_judge_that_picks_left_in_both_orders_has_said_tie(built):
    judge = built.row("aq_judges", project="both_orders", period="all")
    assert (judge["n"], judge["position_bias"], judge["is_position_biased"]) == (900, 1, True)
    assert set(built.rows("aq_judge_confusion", project="both_orders")["assigned_label"]) == {"tie"}


def test_guessers_count_for_less(built):
    found = board(built, "guessers")
    assert found["is_weighted"].all() and not board(built, "plain")["is_weighted"].any()
    # Counted in full, a third of guesses would shrink the scores by over a third.
    assert np.polyfit(SCORES, found["score"], 1)[0] > 0.85


def test_an_item_that_never_wins_is_last_and_uncertain(built):
    loser = board(built, "loser").loc["loser"]
    assert loser["rank"] == 9 and -6 < loser["score"] < -1 and loser["ci_high"] - loser["ci_low"] > 3


def test_unconnected_items_are_ranked_apart_and_queued(built):
    found = board(built, "islands")
    assert sorted(found.query("item_group == 2")["rank"]) in ([1, 2], [1, 1])
    assert list(found["score"][:8]) == pytest.approx(list(board(built, "plain")["score"]))
    assert "unconnected_items" in card(built, "islands")["finding_codes"]
    assert built.row("aq_queue", project="islands", queue="comparison", rank=1)["right_item"] in {"x", "y"}


def test_the_queue_holds_pairs_whose_order_is_open(built):
    queue, found = built.rows("aq_queue", project="plain", queue="comparison"), board(built, "plain")
    left, right = (found.loc[queue[side]].reset_index() for side in ("left_item", "right_item"))
    assert len(queue) and (left["rank"] - right["rank"]).abs().max() <= 2
    # First place is decided with an allowance for all the comparisons, which the items' own intervals lack.
    may_both_lead = (left["rank_low"] == 1) & (right["rank_low"] == 1)
    assert (may_both_lead | (left["ci_low"] < right["ci_high"]) & (right["ci_low"] < left["ci_high"])).all()


def test_an_answer_that_names_neither_item_is_set_aside(built):
    assert built.outcomes("stray") == {"vote": len(PLAIN) - 5, "undeclared_label": 5}


def test_a_judge_alone_has_a_ranking(built):
    assert len(board(built, "only_judge", "judge")) == 8 and board(built, "only_judge").empty


def test_a_gate_on_position_bias_limits_it_to_either_side(tmp_path):
    gated = build(
        tmp_path,
        aq_annotations=projects({"neither": MIXED, "left": SORTED, "right": swapped(SORTED)}),
        aq_questions={"label": {"kind": "pairwise"}},
        aq_gates={"position_bias": 0.1},
    )
    gates = gated.rows("aq_gates", gate="position_bias", period="all").set_index("project")
    assert gates["status"].to_dict() == {"neither": "pass", "left": "fail", "right": "fail"}
    assert gated.status("aq_gates_hold") == "fail"
