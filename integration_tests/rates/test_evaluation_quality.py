"""Rankings, judges and spans meet their targets, on public data and in simulation."""

import pandas as pd
import pytest

import evaluation_quality
from harness import build
from pair_oracles import evalica_scores


def test_llmfao(real_data, tmp_path):
    questions = {"label": {"kind": "pairwise", "weighting": False}}
    built = build(
        tmp_path, aq_annotations=real_data / "forms" / "llmfao.csv.gz", aq_questions=questions
    ).succeeded()
    scores = built.rows("aq_rankings", ranked_by="humans").set_index("item")["score"]
    rows = pd.read_csv(real_data / "forms" / "llmfao.csv.gz").query("worker_kind == 'human'")
    assert scores.to_dict() == pytest.approx(evalica_scores(rows).to_dict(), abs=0.05)
    assert built.metric("default", "votes", "krippendorff_alpha")["value"] == pytest.approx(0.2906, abs=5e-5)
    judge = built.row("aq_judges", period="all", worker_id="gpt3", is_main=True)
    assert judge["is_position_biased"] and judge["position_bias"] == pytest.approx(0.632 - 0.277, abs=1e-3)


def test_conll(real_data, tmp_path):
    built = build(
        tmp_path,
        aq_annotations=real_data / "forms" / "conll.csv.gz",
        aq_questions={"label": {"kind": "spans"}},
    ).succeeded()
    card = built.row("aq_scorecard", period="all")
    assert list(card[["span_f1", "overlap_f1"]]) == pytest.approx([0.5122, 0.5629], abs=5e-5)
    assert card["status"] == "fail"
    assert best_span_scores(built, real_data, "conll")["span_f1"] >= 0.74


def test_abstracts(real_data, tmp_path):
    built = build(
        tmp_path,
        aq_annotations=real_data / "forms" / "abstracts.csv.gz",
        aq_questions={"label": {"kind": "spans"}},
    ).succeeded()
    assert best_span_scores(built, real_data, "abstracts")["overlap_f1"] >= 0.72


def best_span_scores(built, real_data, name):
    truth = pd.read_csv(real_data / "forms" / f"{name}_truth.csv.gz")
    return evaluation_quality.span_scores(built.rows("aq_spans", is_best=True), truth)


def test_score_intervals_hold_the_truth():
    assert 0.93 <= evaluation_quality.score_coverage(evaluation_quality.rankings(100, guessers=0)) <= 0.97


def test_weighting_beats_plain_scores_among_guessers():
    weighted, plain = (evaluation_quality.rankings(40, guessers=4, weighting=flag) for flag in (True, False))
    assert evaluation_quality.rank_error(weighted) < evaluation_quality.rank_error(plain)


def test_corrected_shares_hold_the_truth():
    assert 0.93 <= evaluation_quality.share_coverage(500, 0.7, 100) <= 0.97
