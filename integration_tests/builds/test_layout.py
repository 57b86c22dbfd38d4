"""Data flows one way through the folders, as docs/reference/architecture.md draws it."""

import json
from functools import cache
from pathlib import PurePath

import pytest

from cases import MARTS, votes
from forms import QUESTIONS
from harness import build

FOLDERS = [
    *["read", "keys", "outcomes", "checked", "counts", "kinds", "fit", "scores", "workers"],
    *["aq_changes", "aq_gates", "aq_queue", "review", "marts"],
]
MAX_DEPTH = 23
MAX_NODES = 80
INPUTS = {
    "table": {"aq_annotations": "aq_demo_form"},
    "csv": {"aq_annotations": "votes.csv", "aq_expert_labels": "audit.csv"},
    "json": {"aq_annotations": "export.json"},
    "form": {"aq_annotations": "form.csv", "aq_questions": QUESTIONS, "aq_slices": ["language"]},
}


@pytest.fixture(scope="module")
def manifests(tmp_path_factory):
    parsed = {
        name: build(tmp_path_factory.mktemp("layout"), ["parse"], **given) for name, given in INPUTS.items()
    }
    paths = {name: each.succeeded().directory / "target" / "manifest.json" for name, each in parsed.items()}
    return {name: json.loads(path.read_text()) for name, path in paths.items()}


@pytest.fixture(params=INPUTS)
def models(request, manifests):
    """The models by name, each with its folder, language and parents."""
    return {
        node["name"]: {
            "folder": PurePath(node["original_file_path"]).parent.name,
            "language": node["language"],
            "parents": [key.split(".")[-1] for key in node["depends_on"]["nodes"] if key.startswith("model")],
        }
        for node in manifests[request.param]["nodes"].values()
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


def test_only_the_scorecard_and_the_notices_wait_for_other_marts(models):
    waiting = {name for name, model in models.items() if set(model["parents"]) & set(MARTS)}
    assert waiting == {"aq_scorecard", "aq_notices"}


def test_marts_and_statistics_wait_for_the_checks_of_the_input(models):
    statistics = [
        name for name, model in models.items() if model["language"] == "python" and name.startswith("int_")
    ]
    assert statistics
    assert [name for name in MARTS + statistics if "stg_aq__problems" not in ancestors(models, name)] == []


def test_the_longest_chain_is_short(models):
    @cache
    def depth(name):
        return 1 + max(map(depth, models[name]["parents"]), default=0)

    # Sets take two steps of their own.
    assert depth("aq_notices") == depth("aq_history") + 1
    assert max(map(depth, models.keys() - {"aq_notices"})) <= MAX_DEPTH + len(
        {"stg_aq__sets", "stg_aq__gathered_rows"} & set(models)
    )


def test_the_scorecard_builds_alone_on_a_new_database(tmp_path):
    built = build(tmp_path, ["build", "--select", "+aq_scorecard"], aq_annotations=votes("aa,ab,b-"))
    assert "Rows set aside: 1 no_label" in built.succeeded().output
    assert built.status("aq_gates_hold") == "pass"


def test_single_labels_keep_to_the_budget_of_nodes(manifests):
    assert len(manifests["csv"]["nodes"]) + len(manifests["csv"]["exposures"]) <= MAX_NODES
    assert {"gathered_rows", "sets", "slice_members"} == {
        key.rpartition("stg_aq__")[2]
        for key in manifests["form"]["nodes"].keys() - manifests["csv"]["nodes"].keys()
        if "stg_" in key
    }
