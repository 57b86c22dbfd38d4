"""The kind `boxes`, beside networkx's matching, and on errors whose rates are known."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aq_lib import limits
from cases import projects, stack
from harness import build
from media import CORNERS, box_f1, boxes_by, drawn_boxes, pairs_of

BOXES = {"label": {"kind": "boxes"}}
GOOD = (0.05, 0.05, 0.02, 0.02)
TEAM, TRUTH = drawn_boxes([GOOD] * 6 + [(0.5, 0, 0, 0), (0, 1, 0, 0), (0, 0, 0.5, 0), (0, 0, 0, 0.5)], 600, 4)
SHY, SHY_TRUTH = drawn_boxes([(0.5, 0.02, 0, 0)] * 9, 300, 3)
RASH, RASH_TRUTH = drawn_boxes([(0.02, 0.9, 0, 0)] * 9, 300, 3)
SMALL = TEAM[TEAM["task_id"] < 60]
# Boxes that overlap many others, where a greedy matching falls short.
CROWD = SMALL.assign(**{name: SMALL[name] / 20 + 50 * name.endswith("max") for name in CORNERS})
CROWD[CORNERS] += np.random.default_rng(0).uniform(-12, 12, (len(CROWD), 4)).round(1)
LISTS = boxes_by(SMALL, ["task_id", "worker_id"]).map(json.dumps).rename("label").reset_index()
FIRST = SMALL.dropna().head(1)
CASES = {
    "team": TEAM,
    "audited": TEAM,
    "shy": SHY,
    "rash": RASH,
    "small": SMALL,
    "crowd": CROWD,
    "lists": LISTS,
    "bad": stack(SMALL, FIRST.assign(x_max=FIRST["x_min"]), FIRST.assign(y_max=FIRST["y_min"] - 5)),
    "units": SMALL.assign(**SMALL[CORNERS].div(np.where(SMALL["worker_id"] < "w3", 5000, 1), axis=0)),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    experts = TRUTH[TRUTH["task_id"] < 300].assign(project="audited")
    answers = projects({name: rows.fillna("").astype(str) for name, rows in CASES.items()})
    return build(
        tmp_path_factory.mktemp("boxes"), aq_annotations=answers, aq_expert_labels=experts, aq_questions=BOXES
    ).succeeded()


def value(built, project, metric, comparison="votes", label=None):
    return built.row(
        "aq_metrics", project=project, period="all", comparison=comparison, metric=metric, label=label
    )["value"]


def against(truth, given):
    due, found = (boxes_by(rows.astype({"task_id": str}), "task_id") for rows in (truth, given))
    return box_f1((found.get(task, []), own) for task, own in due.items())


@pytest.mark.parametrize(
    ("project", "rows"), [("small", SMALL), ("lists", SMALL), ("bad", SMALL), ("crowd", CROWD)]
)
def test_box_f1_is_that_of_the_largest_matching(built, project, rows):
    assert value(built, project, "box_f1") == pytest.approx(
        box_f1(pairs_of(boxes_by(rows, ["task_id", "worker_id"])))
    )


def test_each_label_is_scored_against_the_experts(built):
    due, given = (rows[(rows["label"] == "bus") & (rows["task_id"] < 300)] for rows in (TRUTH, TEAM))
    due, given = boxes_by(due, "task_id"), boxes_by(given, ["task_id", "worker_id"])
    turns = (
        TEAM[TEAM["task_id"] < 300][["task_id", "worker_id"]]
        .drop_duplicates()
        .itertuples(index=False, name=None)
    )
    expected = box_f1((given.get(turn, []), due.get(turn[0], [])) for turn in turns)
    assert value(built, "audited", "box_f1", "vote_vs_expert", "bus") == pytest.approx(expected)


@pytest.mark.parametrize("project", ["team", "audited"])
def test_each_kind_of_error_is_told_apart(built, project):
    rates = ["missed_rate", "extra_rate", "wrong_label_rate", "wrong_boundary_rate"]
    workers = built.rows("aq_workers", project=project, period="all").set_index("worker_id").sort_index()
    assert workers[rates].tail(4).to_numpy() == pytest.approx(np.diag([0.5, 0.2, 0.5, 0.5]), abs=0.08)
    assert set(workers["action"].head(6)) == {"keep"} and set(workers["action"][["w6", "w8", "w9"]]) == {
        "retrain"
    }


@pytest.mark.parametrize(("project", "truth"), [("shy", SHY_TRUTH), ("rash", RASH_TRUTH), ("team", TRUTH)])
def test_the_quorum_is_learned(built, project, truth):
    boxes = built.rows("aq_boxes", project=project)
    plain = max(against(truth, boxes[boxes["n_votes"] >= n]) for n in (1, 2, 3))
    assert against(truth, boxes[boxes["is_best"]]) >= plain - 0.005


@pytest.mark.parametrize(("project", "truth"), [("shy", SHY_TRUTH), ("rash", RASH_TRUTH), ("team", TRUTH)])
def test_a_probability_is_about_the_share_that_is_right(built, project, truth):
    boxes = built.rows("aq_boxes", project=project)
    for _, own in boxes.groupby("is_best"):
        right = against(truth, own) * (len(own) + len(truth)) / 2
        assert abs(own["probability"].sum() - right) <= 0.1 * max(len(own), 100)


def test_boxes_without_area_are_counted_and_mixed_units_are_flagged(built):
    warned = built.table("aq_input_warnings").groupby("project")["code"].agg(set)
    assert {
        name: own & {"bad_boxes", "mixed_units"}
        for name, own in warned.items()
        if own & {"bad_boxes", "mixed_units"}
    } == {"bad": {"bad_boxes"}, "units": {"mixed_units"}}
    assert built.row("aq_input_report", project="bad", outcome="bad_box")["n"] == 2
    assert built.row("aq_scorecard", project="units", period="all")["status"] != "pass"


def test_too_many_boxes_are_refused(tmp_path):
    label = json.dumps([[n, 0, n + 1, 1] for n in range(limits.MAX_BOXES + 1)])
    failed = build(tmp_path, aq_annotations=LISTS.head(3).assign(label=label), aq_questions=BOXES)
    assert f"over {limits.MAX_BOXES:,} boxes" in failed.output and "ERROR=0" not in failed.output


def test_each_tools_units_give_the_same_box_and_other_shapes_are_named(tmp_path):
    """A car at 20, 30 to 120, 80, on a picture of 400 by 200."""
    (tmp_path / "in").mkdir()
    (tmp_path / "in/cvat.xml").write_text(
        '<annotations><meta><job><assignee><username>ann</username></assignee></job></meta><image id="0" '
        'name="a.jpg">'
        '<box label="car" xtl="20" ytl="30" xbr="120" ybr="80"/><polygon label="car" points="1,1;5,5;1,9"/>'
        '<box label="car" xtl="200" ytl="30" xbr="300" ybr="80" rotation="40"/></image></annotations>'
    )
    coco = {
        "images": [{"id": 7, "file_name": "a.jpg"}],
        "categories": [{"id": 3, "name": "car"}],
        "annotations": [{"image_id": 7, "category_id": 3, "bbox": [20, 30, 100, 50]}],
    }
    for name in ("bo", "cy"):
        (tmp_path / f"in/{name}.json").write_text(json.dumps(coco))
    value_ = {"x": 5, "y": 15, "width": 25, "height": 25, "rotation": 0, "rectanglelabels": ["car"]}
    result = {
        "type": "rectanglelabels",
        "from_name": "boxes",
        "original_width": 400,
        "original_height": 200,
        "value": value_,
    }
    studio = [{"id": "a.jpg", "data": {}, "annotations": [{"id": 1, "completed_by": 1, "result": [result]}]}]
    (tmp_path / "in/studio.json").write_text(json.dumps(studio))
    built = build(tmp_path, aq_annotations=str(tmp_path / "in/*")).succeeded()
    assert built.table("aq_boxes")[[*CORNERS, "label", "n_votes"]].to_numpy().tolist() == [
        [20, 30, 120, 80, "car", 4]
    ]
    assert "1 rotated boxes and 1 polygons" in built.row("aq_input_warnings", code="bad_shapes")["message"]


def test_on_real_boxes(real_data, tmp_path):
    built = build(
        tmp_path, aq_annotations=Path(real_data, "forms/boxes.csv.gz"), aq_questions=BOXES
    ).succeeded()
    assert value(built, "default", "box_f1") == pytest.approx(0.6097, abs=5e-5)
    truth = pd.read_csv(Path(real_data, "forms/boxes_truth.csv.gz")).assign(label="box")
    assert against(truth, built.rows("aq_boxes", is_best=True).assign(label="box")) >= 0.78


def test_labelbox_without_its_labellers_is_read_and_says_so(real_data, tmp_path):
    path = Path(real_data, "exports/tools/labelbox_boxes.ndjson")
    built = build(tmp_path, aq_annotations=path).succeeded()
    assert built.table("aq_boxes")["n_votes"].sum() == path.read_text().count('"bounding_box"')
    assert "unnamed_workers" in set(built.table("aq_input_warnings")["code"])
