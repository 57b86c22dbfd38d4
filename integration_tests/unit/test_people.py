"""The comparison of workers, against counts by hand."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import teams
from aq_lib import limits
from aq_lib.blocks import MemoryBlocks
from aq_lib.kinds.choice.shown import seen_labels
from aq_lib.people.chain import compared_workers
from aq_lib.people.seen import Marks, Seen
from aq_lib.records import grouped, stacked


def compared(answers, truth=None, n_blocks=1):
    """The results by name, with the workers' ids. A task's reference is its truth, or else its mode."""
    rows = answers.sort_values("task_id")
    (worker, ids), (task, _) = pd.factorize(rows["worker_id"], sort=True), pd.factorize(rows["task_id"])
    due = (
        rows.groupby("task_id")["label"].transform(lambda own: own.value_counts().idxmax())
        if truth is None
        else rows[truth]
    )
    labels = pd.Index(["", *sorted({*rows["label"], *due})])
    columns = [
        np.ones(len(rows), int),
        worker,
        task,
        labels.get_indexer(rows["label"]),
        labels.get_indexer(due),
    ]
    blocks = [
        seen_labels(*(each[own] for each in columns), np.full(own.sum(), truth is not None), [], False)
        for own in (task % n_blocks == n for n in range(n_blocks))
    ]
    found = compared_workers(
        [(MemoryBlocks(blocks), lambda seen: [seen])],
        pd.DataFrame({"worker_key": range(len(ids)), "question_key": 1}),
        pd.DataFrame({"label_key": range(len(labels)), "label": labels}),
        {},
    )
    results = {
        name: stacked(rows for _, rows in own) for name, own in grouped(found, lambda each: each[0]).items()
    }
    return {
        name: own.set_index(ids[own["worker_key"].astype(int)]) if "worker_key" in own else own
        for name, own in results.items()
    }


def test_distances_are_those_of_every_pair():
    rng, task = np.random.default_rng(0), np.repeat(range(4), [1, 2, 3, 6])
    values, among = rng.integers(0, 3, (12, 4)), rng.random(12) < 0.6
    owner, label = np.nonzero(values)
    marks = Marks.of_labels(owner, label)._replace(value=values[owner, label] * 1.0)
    seen = Seen(task, task, task, among, among, task, [], marks, marks, task, among, unit=0.5)
    apart = 0.5 * ((values[:, None] - values) ** 2).sum(2) * (task[:, None] == task)
    assert list(seen.apart()) == list(apart.sum(1))
    assert list(seen.apart(among)) == list(apart @ among)


@pytest.mark.parametrize("n_blocks", [1, 3])
def test_a_worker_is_set_against_the_others_on_the_same_tasks(monkeypatch, n_blocks):
    answers = teams.weak(np.random.default_rng(1), votes=4, tasks=150).answers
    own, others = [], []
    for _, votes in answers.groupby("task_id"):
        labels = dict(zip(votes["worker_id"], votes["label"], strict=True))
        if mine := labels.pop("weak 0", None):
            own.append(np.mean([mine != label for label in labels.values()]))
            others.append(np.mean([one != other for one, other in combinations(labels.values(), 2)]))
    monkeypatch.setattr(limits, "BETTER_COLLEAGUES_SHARE", 1)
    found = compared(answers, n_blocks=n_blocks)["standings"].loc["weak 0"]
    assert list(found[["n", "loss", "usual_loss"]]) == pytest.approx(
        [len(own), np.mean(own), np.mean(others)]
    )


def checked(**workers):
    """Each answer is a truth and a label, and has a task of its own."""
    rows = [(name, *answer) for name, answers in workers.items() for answer in answers]
    return pd.DataFrame(rows, columns=["worker_id", "truth", "label"]).rename_axis("task_id").reset_index()


EVEN = ["aa", "bb", "cc"] * 30 + ["ab", "ac", "ba", "bc", "ca", "cb"]


def test_a_lone_answer_is_set_against_others_of_its_class():
    """The others miss 20 of 40 such cases, and 20 of 100 in all, which counts as five more cases."""
    answers = checked(own=["hh", "he"] * 5, other=["hh", "he"] * 20 + ["ee"] * 60)
    assert compared(answers, "truth")["standings"].loc["own", "usual_loss"] == pytest.approx((20 + 1) / 45)


@pytest.mark.parametrize(("n_others", "is_unmatched"), [(4, True), (5, False)])
def test_a_class_that_hardly_anyone_else_has_is_no_yardstick(n_others, is_unmatched):
    answers = checked(own=["he"] * 10, other=["hh"] * n_others + ["ee"] * 60)
    assert compared(answers, "truth")["standings"].loc["own", "is_unmatched"] == is_unmatched


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (
            ["ab"] * 14 + ["aa"] * 16 + ["bb", "cc"] * 30,
            'answer "b" on 14 of 30 cases of "a", where the others do on 3%',
        ),
        (["ab", "ba", "cc"] * 10, '"a" and "b" swapped or reversed: they give one for the other in 20 of 20'),
        (["aa", "ba", "ca"] * 10, 'one constant answer: "a" on 30 of 30 tasks'),
        # Careless on everything, and by luck a little more on one cell.
        (["aa", "ab", "ac", "ba", "bb", "bc", "ca", "cb", "cc"] * 10 + ["ab"] * 4, None),
        (["ab", "ba", "cc"] * 2, None),
        # Nothing else was due.
        (["aa"] * 30, None),
    ],
)
def test_a_habit_is_named_only_if_chance_does_not_explain_it(own, message):
    found = compared(checked(own=own, other=EVEN * 3), "truth")["habits"]
    assert message in found.loc["own", "message"] if message else "own" not in found.index


@pytest.mark.parametrize(
    "settings", [{}, {"sizes": (3, 3), "votes": 6, "tasks": 400}, {"votes": 2, "tasks": 2000}]
)
def test_camps_are_found_without_being_told(settings):
    found = compared(teams.two_camps(np.random.default_rng(2), **settings).answers, n_blocks=2)
    members = found["standings"].query("against == 'camp'")["camp"]
    assert members.groupby(members.index.str.split().str[0]).agg(set).map(len).tolist() == [1, 1]
    assert set(members) == {"A", "B"}
    assert '"yes"' in found["camps"]["message"][0]


def test_a_guesser_is_in_no_camp():
    rng = np.random.default_rng(3)
    answers = teams.two_camps(rng).answers
    answers["label"] = answers["label"].mask(
        answers["worker_id"] == "strict 0", rng.choice(["yes", "no"], len(answers))
    )
    members = compared(answers)["standings"].query("against == 'camp'")["camp"]
    assert list(members.index[members.isna()]) == ["strict 0"]
