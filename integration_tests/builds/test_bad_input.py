"""Bad input stops the build with its cause and leaves the last good marts; quotes are only ever text."""

import shutil

import pandas as pd
import pytest

from cases import MARTS, controls, csv, declared, projects, stack, votes
from harness import build

PROJECT = "o'brien's \"pool\""
COLUMN = 'the "worker\'s" answer'
LABELS = ["it's", 'say "no"', "'); drop table aq_tasks; --", "back\\slash\\", "{{ 1 + 1 }}", "100%s"]
FINE = votes("aa,ab,bb")

# The vars that differ from a good build, and what each message must mention.
BAD_INPUTS = {
    "missing file": ({"aq_annotations": "nobody's/pool.tsv"}, ["aq_annotations", "nobody's/pool.tsv"]),
    "missing column": (
        {"aq_annotations": FINE.rename(columns={"worker_id": "rater"})},
        ["worker_id", "rater", "aq_columns"],
    ),
    "no usable row": ({"aq_annotations": FINE.assign(status="rejected")}, ["usable", "rejected"]),
    "four faults, each named": (
        {
            "aq_annotations": votes([["a", "a"]] * 9 + [["a", "zebra's"], ["zebra's"]]).assign(batch="all"),
            "aq_labels": declared("ab"),
            "aq_worker_skills": csv("worker_id,skill\nw0,85"),
            "aq_gates": {"projects": {"rbc": {"fleiss_kappa": 0.5}}},
        },
        ["aq_labels", "zebra's"],
        ["aq_worker_skills", "85"],
        ["batch", '"all"'],
        ["aq_gates", "rbc"],
    ),
    "input set to nothing": ({"aq_annotations": None}, ["No input is named", "aq_annotations"]),
    "setting out of range": ({"aq_confidence": 95}, ["aq_confidence", "95"]),
    "misspelt var": ({"aq_expert_label": "x.csv"}, ["aq_expert_label ", "aq_expert_labels"]),
    "unknown gate": ({"aq_gates": {"fleiss_kapa": 0.5}}, ["fleiss_kapa", "fleiss_kappa"]),
}


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    directory = tmp_path_factory.mktemp("quotes")
    rows = stack(votes([[label, label, "don't know"] for label in LABELS]), controls(LABELS, LABELS))
    rows = projects({PROJECT: rows.assign(batch="monday's")}).rename(columns={"label": COLUMN})
    path = directory / "o'brien's pool.tsv"
    rows.to_csv(path, sep="\t", index=False)
    return build(
        directory,
        aq_annotations=path,
        aq_columns={"label": COLUMN},
        aq_labels=declared(LABELS),
        aq_missing_labels=["don't know"],
        aq_gates={"projects": {PROJECT: {"control_recall": dict.fromkeys(LABELS[:4], 0.99)}}},
    ).succeeded()


def test_quotes_in_labels_paths_and_settings_are_text(good):
    assert good.outcomes(PROJECT) == {"vote": 12, "control": 6, "no_label": 6}
    assert list(good.rows("aq_tasks", period="monday's")["verdict"]) == LABELS
    for label in LABELS[:4]:
        assert (
            good.row("aq_gates", project=PROJECT, period="all", gate=f"control_recall:{label}")["value"] == 1
        )


@pytest.mark.parametrize("case", BAD_INPUTS)
def test_bad_input_names_its_cause_and_keeps_the_marts(good, tmp_path, case):
    variables, *messages = BAD_INPUTS[case]
    shutil.copy(good.database, tmp_path)
    failed = build(tmp_path, **{"aq_annotations": FINE} | variables)

    assert failed.returncode != 0, failed.output
    lines = failed.output.partition("annotation_quality: ")[2].partition("> in macro")[0].splitlines()
    for causes in messages:
        assert any(all(cause in line for cause in causes) for line in lines), failed.output
    assert "Completed with 1 error" in failed.output
    for noise in ("Traceback", "Binder Error", "Catalog Error", "Parser Error"):
        assert noise not in failed.output
    assert "period all" not in failed.output, "the last build's scorecard must not pass for this one's"
    for mart in MARTS:
        pd.testing.assert_frame_equal(failed.table(mart), good.table(mart))
