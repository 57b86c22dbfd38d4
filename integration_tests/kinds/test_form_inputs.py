"""A form's bad input is set aside and counted, or stops the build with its cause and the fix."""

import json

import pandas as pd
import pytest

from cases import projects
from form_oracles import alpha, set_alpha
from forms import OPTIONS, QUESTIONS, long_shape, simulate_form, team
from harness import build

WIDE = simulate_form(team(6), 300).answers[["task_id", "worker_id", *QUESTIONS]].astype(str)
STAGING = ["run", "--select", "+stg_aq__problems"]


def with_some(rows, **values):
    return WIDE.assign(**{name: WIDE[name].mask(WIDE.index < rows, text) for name, text in values.items()})


def test_stray_answers_are_set_aside_and_counted(tmp_path):
    rows = with_some(9, stars="good", issues="tone|typo")
    rows.loc[:3, "stars"] = "99"
    rows.loc[9:13, "issues"] = "skipped"
    rows.loc[100:, "send"] = ""
    rows["mood"] = rows["send"]
    questions = {"stars": {"kind": "rating", "min": 1, "max": 5}, "mood": {"blank": "answer"}}
    built = build(
        tmp_path,
        aq_annotations=rows,
        aq_questions=QUESTIONS | questions,
        aq_missing_labels=["skipped"],
        aq_labels=pd.DataFrame({"question": "Issues", "label": list(OPTIONS)}),
    ).succeeded()
    assert built.table("aq_input_report").set_index(["question", "outcome"])["n"].to_dict() == {
        ("stars", "vote"): 891,
        ("stars", "undeclared_label"): 9,
        ("issues", "vote"): 886,
        ("issues", "undeclared_label"): 9,
        ("issues", "no_label"): 5,
        ("send", "vote"): 100,
        ("send", "no_label"): 800,
        ("mood", "vote"): 900,
    }
    warnings = built.table("aq_input_warnings").set_index("question")
    assert not warnings["blocks_pass"].any()
    assert '"good", "99"' in warnings["message"]["stars"] and '"typo"' in warnings["message"]["issues"]
    assert "(none)" in set(built.rows("aq_votes", question="mood")["label"])


def test_tick_columns_and_lists_are_sets(tmp_path):
    rows = WIDE.assign(**{name: WIDE["issues"].str.contains(name) for name in OPTIONS})
    rows["listed"] = WIDE["issues"].map(
        lambda text: text.replace("tone", "tone, 'voice'").split("|") if text else []
    )
    rows["escaped"] = WIDE["issues"].map(lambda text: json.dumps(text.replace("tone", '"tón"').split("|")))
    rows.to_parquet(tmp_path / "form.parquet")
    questions = {
        "ticked": {"kind": "multi_select", "column": list(OPTIONS)},
        "listed": {"kind": "multi_select"},
        "escaped": {"kind": "multi_select"},
    }
    built = build(tmp_path, aq_annotations=tmp_path / "form.parquet", aq_questions=questions).succeeded()
    expected = set_alpha(WIDE.assign(label=WIDE["issues"]), "jaccard")
    assert list(built.rows("aq_scorecard", period="all")["jaccard_alpha"]) == pytest.approx([expected] * 3)
    assert "facts|tone, 'voice'" in set(built.rows("aq_votes", question="listed")["label"])
    assert '"tón"|facts' in set(built.rows("aq_votes", question="escaped")["label"])


def test_a_scale_is_judged_as_ordered_or_gets_a_hint(tmp_path):
    stars = (
        simulate_form(team(6, noise=0.7), 600)
        .answers[["task_id", "worker_id", "stars"]]
        .rename(columns={"stars": "label"})
    )
    built = build(
        tmp_path,
        aq_annotations=projects({"declared": stars, "undeclared": stars}),
        aq_labels=pd.DataFrame({"project": "declared", "label": range(1, 6), "position": range(1, 6)}),
    ).succeeded()
    card = built.row("aq_scorecard", project="declared", period="all")
    assert card["fleiss_kappa"] < 0.35 and card["status"] == "pass"
    assert card["ordinal_alpha"] == pytest.approx(alpha(stars, "ordinal"))
    assert card["finding_codes"].split(",").count("low_agreement") == 0
    hint = built.row("aq_input_warnings", code="numeric_scale")
    assert hint["project"] == "undeclared" and "{label: {kind: rating}}" in hint["message"]


LONG = long_shape(WIDE)
BY_ROW = {"aq_columns": {"question": "criterion"}}
NUMBERS = WIDE.index.astype(str)
STOPS = {
    "unknown kind": (
        WIDE,
        {"aq_questions": {"stars": {"kind": "stars"}}},
        ["stars has the kind stars", "rating"],
    ),
    "unknown key": (
        WIDE,
        {"aq_questions": {"stars": {"kind": "rating", "colum": "x"}}},
        ["sets colum", "column"],
    ),
    "too many questions": (
        WIDE,
        {"aq_questions": {f"q{n}": {} for n in range(201)}},
        ["201 questions", "200"],
    ),
    "missing column": (WIDE, {"aq_questions": QUESTIONS | {"tone": {}}}, ["no column tone", "aq_questions"]),
    "missing slice": (
        WIDE,
        {"aq_questions": QUESTIONS, "aq_slices": ["site"]},
        ["no column site", "aq_slices"],
    ),
    "shared control": (
        WIDE.assign(control_label=""),
        {"aq_questions": QUESTIONS},
        ["control_label could hold"],
    ),
    "experts without a question": (
        WIDE,
        {"aq_questions": QUESTIONS, "aq_expert_labels": LONG[["task_id", "label"]]},
        ["no column question"],
    ),
    "values": (
        with_some(200, stars="good", issues="facts, tone").assign(ticked="maybe", other="1", wide=NUMBERS),
        {
            "aq_questions": QUESTIONS
            | {
                "many": {"kind": "multi_select", "column": "wide"},
                "ticks": {"kind": "multi_select", "column": ["ticked", "other"]},
            },
        },
        [
            'question "stars": 22.2%',
            '"good"',
            '"facts, tone"',
            "separator",
            "ticked holds maybe",
            "900 options",
        ],
    ),
    "names": (
        pd.concat([LONG, LONG.head(1).assign(criterion="Send")]),
        BY_ROW
        | {"aq_questions": {"star": {"kind": "rating"}}, "aq_gates": {"questions": {"sned": {"mcc": 0.5}}}},
        ['names "star"', '"Send" and "send"', 'question "sned"'],
    ),
    "limits": (
        pd.concat(
            [LONG.assign(criterion=LONG.index % 201, site=""), LONG.assign(criterion=0, site=LONG.index)]
        ),
        BY_ROW | {"aq_slices": ["site"]},
        ["201 names", "2701 values of the slice site"],
    ),
}


@pytest.mark.parametrize("case", STOPS)
def test_bad_input_stops_the_build_with_its_cause(tmp_path, case):
    rows, settings, words = STOPS[case]
    built = build(tmp_path, STAGING, aq_annotations=rows, **settings)
    assert built.returncode == 1
    assert [word for word in words if word not in built.output] == [], built.output[-3000:]
