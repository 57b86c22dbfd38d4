"""Data flows one way through the folders, as docs/architecture.md draws it."""

import json
from functools import cache
from pathlib import PurePath

import pytest

from cases import MARTS, votes
from forms import QUESTIONS
from harness import build

FOLDERS = [
    *["read", "keys", "outcomes", "checked"],
    *["counts", "judges", "truth", "kinds", "metrics", "workers", "plans", "aq_queue"],
    *["monitoring", "aq_changes", "aq_gates", "diagnosis"],
    "marts",
]
MAX_DEPTH = 22


FORM = {"aq_annotations": "aq_demo_form", "aq_questions": QUESTIONS, "aq_slices": ["language"]}


@pytest.fixture(scope="module", params=[{}, FORM], ids=["labels", "form"])
def models(request, tmp_path_factory):
    """A demo's models by name, each with its folder, language and parents."""
    parsed = build(tmp_path_factory.mktemp("layout"), ["parse"], **request.param).succeeded()
    nodes = json.loads((parsed.directory / "target" / "manifest.json").read_text())["nodes"].values()
    return {
        node["name"]: {
            "folder": PurePath(node["original_file_path"]).parent.name,
            "language": node["language"],
            "parents": [key.split(".")[-1] for key in node["depends_on"]["nodes"] if key.startswith("model")],
        }
        for node in nodes
        if node["resource_type"] == "model"
    }


def ancestors(models, name):
    found, waiting = set(), [name]
    while waiting:
        new = set(models[waiting.pop()]["parents"]) - found
        found |= new
        waiting += new
    return found


def test_a_model_reads_only_its_own_folder_and_earlier_ones(models):
    place = {name: FOLDERS.index(model["folder"]) for name, model in models.items()}
    assert [
        (name, read) for name in models for read in models[name]["parents"] if place[read] > place[name]
    ] == []


def test_only_the_scorecard_waits_for_other_marts(models):
    assert [name for name, model in models.items() if set(model["parents"]) & set(MARTS)] == ["aq_scorecard"]


def test_marts_and_statistics_wait_for_the_checks_of_the_input(models):
    statistics = [
        name for name, model in models.items() if model["language"] == "python" and model["folder"] != "read"
    ]
    assert statistics
    assert [name for name in MARTS + statistics if "stg_aq__problems" not in ancestors(models, name)] == []


def test_the_longest_chain_is_short(models):
    @cache
    def depth(name):
        return 1 + max(map(depth, models[name]["parents"]), default=0)

    # Sets of options take one step of their own.
    assert max(map(depth, models)) <= MAX_DEPTH + ("stg_aq__option_sets" in models)


def test_the_scorecard_builds_alone_on_a_new_database(tmp_path):
    built = build(tmp_path, ["build", "--select", "+aq_scorecard"], aq_annotations=votes("aa,ab,b-"))
    assert "Rows set aside: 1 no_label" in built.succeeded().output
    assert built.status("aq_gates_hold") == "pass"


def test_a_kind_that_is_not_in_use_has_no_model(tmp_path):
    listed = build(
        tmp_path, ["ls"], aq_annotations="a.csv", aq_questions={"stars": {"kind": "rating"}}
    ).output
    assert "int_aq__rating_fit" in listed
    assert "__option_" not in listed and "__slice" not in listed
