"""Spans: agreement and scores against sets of positions, best spans against planted truth, and bad input."""

import json
from itertools import combinations

import pandas as pd
import pytest

from cases import projects, stack
from evaluations import Marker, simulate_spans
from harness import ROOT, build

ODD = [Marker(misses=0.6), Marker(mislabels=0.5), Marker(shifts=0.9), Marker(misses=1, adds=0)]
ANSWERS, TRUTH = simulate_spans([*ODD, *[Marker()] * 8], 900, 4)
AUDIT = TRUTH[TRUTH["task_id"] < "t200"]
LOOSE, LOOSE_TRUTH = simulate_spans([Marker(shifts=1, slack=12)] * 8, 300, 5, length=80)
FEW = simulate_spans([Marker()] * 6, 120)[0]
INNER = FEW.dropna().assign(start=lambda rows: rows["end"] - 1)
SPAN = ["start", "end", "label"]


def sets(rows, keys=("task_id", "worker_id")):
    return {
        key: set(own.dropna(subset="start")[SPAN].itertuples(index=False, name=None))
        for key, own in rows.groupby(list(keys))
    }


def positions(spans):
    return {(place, label) for start, end, label in spans for place in range(start, end)}


def f1(pairs, label=None):
    pairs = [[{item for item in side if label in (None, item[-1])} for side in pair] for pair in pairs]
    return (
        2 * sum(len(one & other) for one, other in pairs) / sum(len(one) + len(other) for one, other in pairs)
    )


def as_lists(rows):
    spellings = [
        lambda start, end, label: [start, end, label],
        lambda start, end, label: {"text": 'a "b", {c}, [', "end": end, "start": start, "labels": [label]},
        lambda start, end, label: {
            "label": label,
            "start_offset": start,
            "end_offset": end,
            "token_start": 99,
        },
    ]
    found = [
        (
            *key,
            json.dumps(
                [spellings[n % 3](int(start), int(end), label) for start, end, label in spans],
                indent=n % 2 or None,
            ),
        )
        for n, (key, spans) in enumerate(sets(rows).items())
    ]
    return pd.DataFrame(found, columns=["task_id", "worker_id", "label"])


def shifted(rows, by):
    return rows.assign(start=rows["start"] + by, end=rows["end"] + by)


BAD = pd.DataFrame({"start": ["5", "-1", "3", "x"], "end": ["2", "4", "3", "9"]}).assign(
    task_id="t000", worker_id="w000", label="PER"
)
EXAM = as_lists(TRUTH.assign(worker_id="")).set_index("task_id")["label"]
WHOLE, PARTS = {(0, 80, "PER")}, {(start, start + 19, "PER") for start in range(0, 80, 20)}
SPLIT = pd.DataFrame(
    [("extra", f"w00{n}", *span) for n in range(6) for span in sorted(PARTS if n % 2 else WHOLE)],
    columns=["task_id", "worker_id", *SPAN],
)
ADDING = {
    "some_add": simulate_spans([Marker(adds=0.15)] * 8, 600, 4),
    "two_add_much": simulate_spans([Marker(adds=0.9)] * 2 + [Marker()] * 5, 600, 4),
    "all_add": simulate_spans([Marker(adds=0.3)] * 8, 600, 6),
    "add_and_miss": simulate_spans([Marker(adds=0.4, misses=0.2)] * 8, 600, 7),
    "three_add_and_miss": simulate_spans([Marker(adds=0.2, misses=0.2)] * 9, 600, 3, seed=3),
}
PAIR, PAIR_TRUTH = simulate_spans([Marker(adds=0.3)] * 2, 600, 2)
MISSING, MISSING_TRUTH = simulate_spans([Marker(misses=0.5)] * 8, 300, 5)
ADDED, ADDED_TRUTH = ADDING["all_add"]
# The last expert calls every marked span right.
AUDITS = {
    "marked": AUDIT,
    "pair_adds": PAIR_TRUTH[PAIR_TRUTH["task_id"] < "t100"],
    "all_add_audited": ADDED_TRUTH[ADDED_TRUTH["task_id"] < "t200"],
    "all_add_rightly": ADDED[ADDED["task_id"] < "t200"].drop(columns="worker_id").dropna().drop_duplicates(),
}
CASES = {
    **{name: answers for name, (answers, _) in ADDING.items()},
    "pair_adds": PAIR,
    "all_miss": MISSING,
    "all_add_audited": ADDED,
    "all_add_rightly": ADDED,
    "marked": ANSWERS,
    "loose": LOOSE,
    "few": FEW,
    "two": simulate_spans([Marker(mislabels=0.4, shifts=0.5)] * 2, 200, 2)[0],
    "two_loose": simulate_spans([Marker(shifts=1, slack=12), Marker()] * 3, 200, 2, length=80)[0],
    "split": pd.concat([simulate_spans([Marker(misses=0.5)] * 6, 200, 6)[0], SPLIT]),
    "lists": as_lists(FEW),
    "far": shifted(FEW, 900_000_000),
    "nested": pd.concat([FEW, INNER.assign(label="PART")]),
    "self_overlap": pd.concat([FEW, shifted(FEW.dropna()[::3], 1)]),
    "bad": pd.concat([FEW, BAD]),
    "inclusive": FEW.assign(end=FEW["end"].mask(FEW.index % 4 == 0, FEW["start"])),
    "nothing": FEW[["task_id", "worker_id"]].drop_duplicates(),
    "alone": FEW[FEW["worker_id"] == "w000"],
    "controls": ANSWERS.assign(control_label=ANSWERS["task_id"].map(EXAM[:100])),
    "again": pd.concat([FEW.assign(round="1"), shifted(FEW, 1).assign(round="2")]),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("spans"),
        aq_annotations=projects({name: stack(rows.astype("string")) for name, rows in CASES.items()}),
        aq_expert_labels=pd.concat(rows.assign(project=name) for name, rows in AUDITS.items()),
        aq_questions={"label": {"kind": "spans"}},
    ).succeeded()


def best(built, project):
    rows = built.rows("aq_spans", project=project, is_best=True).rename(
        columns={"span_start": "start", "span_end": "end"}
    )
    return sets(rows, ["task_id"])


@pytest.mark.parametrize("label", [None, "PER"])
@pytest.mark.parametrize("project", ["marked", "self_overlap"])
def test_agreement_is_pooled_over_pairs_of_workers(built, project, label):
    pairs = [
        pair for _, rows in CASES[project].groupby("task_id") for pair in combinations(sets(rows).values(), 2)
    ]
    assert built.metric(project, "votes", "span_f1", label)["value"] == pytest.approx(f1(pairs, label))
    assert built.metric(project, "votes", "overlap_f1", label)["value"] == pytest.approx(
        f1([map(positions, pair) for pair in pairs], label)
    )


@pytest.mark.parametrize(
    ("project", "side", "last"), [("marked", "expert", "t200"), ("controls", "control", "t100")]
)
def test_votes_are_scored_against_the_truth(built, project, side, last):
    truth = sets(TRUTH, ["task_id"])
    pairs = {key: (truth[key[:1]], spans) for key, spans in sets(ANSWERS).items() if key[0] < last}
    for metric, label, expected in [
        ("span_f1", None, f1(pairs.values())),
        ("f1", "LOC", f1(pairs.values(), "LOC")),
        ("overlap_f1", None, f1(map(positions, pair) for pair in pairs.values())),
        (
            "span_recall",
            None,
            sum(len(due & given) for due, given in pairs.values())
            / sum(len(due) for due, _ in pairs.values()),
        ),
    ]:
        assert built.metric(project, f"vote_vs_{side}", metric, label)["value"] == pytest.approx(expected)
    own = f1(pair for key, pair in pairs.items() if key[1] == "w000")
    assert built.row("aq_workers", project=project, period="all", worker_id="w000")[
        f"{side}_span_f1"
    ] == pytest.approx(own)


def test_each_habit_shows_as_its_own_error(built):
    workers = built.rows("aq_workers", project="marked", period="all").set_index("worker_id")
    rates = workers[["missed_rate", "wrong_label_rate", "wrong_boundary_rate"]]
    assert list(rates.idxmax(axis=1)[:3]) == list(rates) and rates[:3].max(axis=1).min() > 0.4
    assert list(workers["action"]) == ["retrain"] * 3 + ["remove"] + ["keep"] * 8


def test_best_spans_beat_the_verdicts_off_the_audit(built):
    found, truth = best(built, "marked"), sets(TRUTH, ["task_id"])
    assert all(found.get(key, set()) == spans for key, spans in sets(AUDIT, ["task_id"]).items())
    tasks = built.rows("aq_tasks", project="marked", expert_label=None).set_index("task_id")
    listed = tasks[["verdict", "best_label"]].map(
        lambda text: set(map(tuple, json.loads(text.replace("(none)", "[]"))))
    )
    assert all(found.get((task,), set()) == spans for task, spans in listed["best_label"].items())
    majority, weighted = (
        f1((truth[task,], spans) for task, spans in listed[name].items()) for name in listed
    )
    assert weighted > max(majority + 0.03, 0.95)
    assert built.row("aq_scorecard", project="marked", period="all")["shipped_span_f1"] == pytest.approx(
        weighted, abs=0.02
    )


def off_the_audit(built, project, truth):
    """The span F1 of the verdicts and of the best spans."""
    truth = sets(truth, ["task_id"])
    tasks = built.rows("aq_tasks", project=project, expert_label=None).set_index("task_id")
    return [
        f1(
            (truth[task,], set(map(tuple, json.loads(text.replace("(none)", "[]")))))
            for task, text in tasks[name].items()
        )
        for name in ("verdict", "best_label")
    ]


@pytest.mark.parametrize("project", ADDING)
def test_spans_that_workers_add_leave_the_best_spans_as_good_as_the_verdicts(built, project):
    verdict, shipped = off_the_audit(built, project, ADDING[project][1])
    assert shipped > verdict - 0.005


def test_spans_that_most_workers_miss_still_ship(built):
    verdict, shipped = off_the_audit(built, "all_miss", MISSING_TRUTH)
    assert shipped > verdict + 0.15


def test_an_audit_shows_that_two_workers_add_spans(built):
    verdict, shipped = off_the_audit(built, "pair_adds", PAIR_TRUTH)
    assert shipped > verdict - 0.005


def test_an_audit_scores_the_fit_that_leaves_added_spans_out(built):
    assert built.row("aq_scorecard", project="all_add_audited", period="all")["shipped_span_f1"] > 0.96


def test_an_audit_can_keep_rare_marks_but_not_in_the_spans_that_it_scores(built):
    kept, dropped = (
        built.rows("aq_spans", project=project, is_best=True).query("task_id >= 't200'")
        for project in ("all_add_rightly", "all_add_audited")
    )
    assert len(kept) > 1.5 * len(dropped)
    blind = sets(ADDED_TRUTH, ["task_id"])
    unmoved = f1((spans, blind[key]) for key, spans in sets(AUDITS["all_add_rightly"], ["task_id"]).items())
    card = built.row("aq_scorecard", project="all_add_rightly", period="all")
    assert card["shipped_span_f1"] == pytest.approx(unmoved, abs=0.03)


def test_long_spans_with_loose_ends_become_one_span_each(built):
    found, truth = best(built, "loose"), sets(LOOSE_TRUTH, ["task_id"])
    assert sum(map(len, found.values())) == pytest.approx(sum(map(len, truth.values())), rel=0.02)
    one_worker = f1((positions(truth[key[:1]]), positions(spans)) for key, spans in sets(LOOSE).items())
    assert (
        f1((positions(spans), positions(found.get(key, set()))) for key, spans in truth.items())
        > one_worker + 0.06
    )
    assert "wrong boundary" in built.row("aq_scorecard", project="loose", period="all")["diagnosis"]


def test_nested_spans_both_ship(built):
    outer, both = (set(pd.Series(best(built, name)).explode().items()) for name in ("few", "nested"))
    assert len(outer & both) > 0.97 * len(outer) and len(both) == pytest.approx(2 * len(outer), rel=0.03)


@pytest.mark.parametrize("project", ["lists", "far", "bad", "again"])
def test_lists_offsets_and_bad_rows_change_no_figure(built, project):
    for metric in ("span_f1", "overlap_f1"):
        assert (
            built.metric(project, "votes", metric)["value"] == built.metric("few", "votes", metric)["value"]
        )


def test_every_row_is_counted(built):
    assert built.outcomes("bad") == {"vote": len(FEW), "bad_span": 4}
    warnings = built.rows("aq_input_warnings", code="bad_spans")
    assert dict(zip(warnings["project"], warnings["blocks_pass"], strict=True)) == {
        "bad": False,
        "inclusive": True,
    }


def test_a_later_round_is_set_against_the_first(built):
    assert built.metric("again", "reannotation_vs_original", "wrong_boundary_rate")["value"] == 1


@pytest.mark.parametrize("project", ["nothing", "alone"])
def test_no_evidence_is_no_pass(built, project):
    assert built.row("aq_scorecard", project=project, period="all")["status"] == "inconclusive"
    assert built.rows("aq_tasks", project=project)["best_label_probability"].isna().all()


def test_a_letter_that_json_escapes_is_the_letter(tmp_path):
    path = ROOT / "integration_tests" / "support" / "faults" / "spans_escaped.csv"
    built = build(tmp_path, aq_annotations=path, aq_questions={"label": {"kind": "spans"}}).succeeded()
    assert built.outcomes("default")["vote"] == 90
    assert built.row("aq_scorecard", period="all")["shipped_span_f1"] == 1
    assert set(built.table("aq_spans")["label"]) == {"Straße"}


def test_two_workers_ship_spans_no_worse_than_their_own(tmp_path):
    path = ROOT / "integration_tests" / "support" / "faults" / "two_span_workers.csv"
    questions = {"label": {"kind": "spans", "start": "start", "end": "end"}}
    built = build(tmp_path, aq_annotations=path, aq_questions=questions).succeeded()
    marked = sets(pd.read_csv(path))
    worse_worker = min(
        f1((marked[task, "e"], spans) for (task, worker), spans in marked.items() if worker == name)
        for name in ("u0", "u1")
    )
    assert worse_worker == pytest.approx(0.6481, abs=5e-5)
    assert built.row("aq_scorecard", period="all")["shipped_span_f1"] >= 0.6481


@pytest.mark.parametrize("project", ["two", "two_loose"])
def test_each_best_span_of_two_workers_was_marked_by_one(built, project):
    votes = built.rows("aq_spans", project=project, is_best=True)["n_votes"]
    assert len(votes) > 0 and votes.min() > 0


def test_a_span_that_some_workers_split_ships_once(built):
    """Three workers mark it whole and three in four parts, so each of the five mentions is likely."""
    assert best(built, "split")["extra",] in (WHOLE, PARTS)
