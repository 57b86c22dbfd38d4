"""The checks that every kind must pass. A question here is named after its kind."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from any_kind import DRAWS, MERITS, simulate_kind
from aq_lib import catalogue
from aq_lib.kinds import KINDS
from aq_lib.settings import Asked
from aq_lib.vocabulary.matches import Vocabulary, marks_of
from harness import build

pytestmark = pytest.mark.parametrize("kind", KINDS)

# Each worker's care, the tasks, the votes a task, and how many tasks are audited.
DESIGNS = {
    "perfect": ([1] * 6, 200, 3, 100),
    "one_guesses": ([0.9] * 7 + [0], 600, 4, 0),
    "most_guess": ([0.95] * 4 + [0] * 6, 900, 4, 450),
    "all_guess": ([0] * 6, 300, 3, 100),
    "all_guess_unchecked": ([0] * 6, 300, 3, 0),
    "lone_votes": ([0.9] * 6, 200, 1, 0),
    "two_workers": ([0.95, 0.3], 200, 2, 0),
}
# The same, where an answer that is not the truth is nearly right.
SLIPPING = {
    "many_slip": ([0.8, 0.6, 0.4, 0.2] * 2, 600, 5, 0),
    "two_slip": ([0.4, 0.4], 600, 2, 0),
    "one_of_two_slips": ([0.95, 0.2], 600, 2, 150),
}
DESIGNS |= SLIPPING
RUNS = {
    (name, kind): simulate_kind(kind, *design[:3], slips=name in SLIPPING)
    for name, design in DESIGNS.items()
    for kind in KINDS
}
ACCUSED = {"remove", "retrain"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("every_kind"),
        aq_annotations=pd.concat(answers.assign(project=name) for (name, _), (answers, _) in RUNS.items()),
        aq_expert_labels=pd.concat(
            truth.head(DESIGNS[name][3]).assign(project=name) for (name, _), (_, truth) in RUNS.items()
        ),
        aq_columns={"question": "question"},
        aq_questions={kind: {"kind": kind} for kind in KINDS},
    ).succeeded()


def card(built, project, kind):
    return built.row("aq_scorecard", project=project, question=kind, period="all")


def actions(built, project, kind):
    rows = built.rows("aq_workers", project=project, question=kind, period="all")
    return list(rows.sort_values("worker_id")["action"])


def share_right(rows, column, project, kind):
    rows = rows.merge(RUNS[project, kind][1], on="task_id", suffixes=("", "_true"))
    return (rows[column] == rows["label_true" if "label_true" in rows else "label"]).mean()


def test_every_row_is_a_vote(built, kind):
    for name in DESIGNS:
        report = built.row("aq_input_report", project=name, question=kind)
        assert (report["outcome"], report["n"]) == ("vote", len(RUNS[name, kind][0]))


def test_perfect_work_passes_and_ships_the_truth(built, kind):
    assert tuple(card(built, "perfect", kind)[["status", "evidence", "kind"]]) == ("pass", "experts", kind)
    tasks = built.rows("aq_tasks", project="perfect", question=kind)
    assert [share_right(tasks, column, "perfect", kind) for column in ("verdict", "best_label")] == [1, 1]
    assert set(actions(built, "perfect", kind)) == {"keep"}


def test_a_built_in_limit_stands_on_agreement_controls_and_the_audit(kind):
    roles = {
        each.role
        for each in catalogue.HEADLINES.values()
        if each.built_in_limit and kind in catalogue.kinds_of(each.comparison, each.metric)
    }
    assert roles == {"agreement", "controls", "audit"}


def test_a_guesser_among_sound_workers_is_removed_alone(built, kind):
    assert actions(built, "one_guesses", kind) == ["keep"] * 7 + ["remove"]


def test_guessers_are_removed_when_they_are_most_and_an_audit_shows_it(built, kind):
    assert actions(built, "most_guess", kind) == ["keep"] * 4 + ["remove"] * 6


def test_guessing_fails(built, kind):
    """On a leaderboard, guesses look like votes on level items, until an audit tells them apart."""
    unchecked = "inconclusive" if KINDS[kind].is_ranked else "fail"
    assert [card(built, name, kind)["status"] for name in ("all_guess", "all_guess_unchecked")] == [
        "fail",
        unchecked,
    ]


def test_what_ships_is_better_than_a_worker(built, kind):
    tasks = built.rows("aq_tasks", project="one_guesses", question=kind)
    answers = RUNS["one_guesses", kind][0]
    assert share_right(tasks, "best_label", "one_guesses", kind) > share_right(
        answers, "label", "one_guesses", kind
    )


@pytest.mark.parametrize("project", ["one_guesses", "most_guess", "lone_votes", "two_workers", *SLIPPING])
def test_what_ships_is_not_clearly_worse_than_the_vote_or_a_worker(built, kind, project):
    """Clearly is by three standard errors, paired by task. Audited tasks ship the truth and are left out."""
    answers, truth = RUNS[project, kind]
    truth = truth.set_index("task_id")["label"][DESIGNS[project][3] :]
    tasks = built.rows("aq_tasks", project=project, question=kind).set_index("task_id")
    votes = answers.set_index("task_id")["label"]
    # A tied task may have no verdict.
    rivals = {"vote": tasks["verdict"].dropna(), "worker": votes}

    def per_task(merit, given):
        given = given[given.index.isin(truth.index)]
        return pd.Series(map(merit, given, truth[given.index]), given.index, float).groupby(level=0).mean()

    for name, merit in MERITS[kind].items():
        shipped = per_task(merit, tasks["best_label"])
        assert len(shipped) == len(truth)
        for rival, given in rivals.items():
            gain = (shipped - per_task(merit, given)).dropna()
            assert gain.mean() >= -3 * gain.sem(), f"{name} is {-gain.mean():.3f} below the {rival}'s"


def test_nothing_is_claimed_without_evidence(built, kind):
    assert card(built, "lone_votes", kind)["status"] == "inconclusive"
    assert (
        set(actions(built, "lone_votes", kind))
        == set(actions(built, "two_workers", kind))
        == {"needs_evidence"}
    )
    assert built.rows("aq_queue", project="lone_votes", queue="relabel").empty


def test_every_metric_lies_in_its_interval_and_its_range_or_has_a_reason(built, kind):
    rows = built.rows("aq_metrics", question=kind)
    assert (rows["value"].isna() == rows["null_reason"].notna()).all()
    rows = rows.dropna(subset="value")
    lowest, highest = (
        [getattr(catalogue.METRICS[name], end) for name in rows["metric"]] for end in ("lowest", "highest")
    )
    assert (
        len(rows) > 0
        and (np.diff([lowest, rows["ci_low"], rows["value"], rows["ci_high"], highest], axis=0) > -1e-9).all()
    )


def vocabulary(kind, texts):
    asked = Asked(kind, KINDS[kind].blanks[0])
    marks = (mark for text in texts for mark in marks_of(KINDS[kind], asked, text, is_control=False))
    return Vocabulary.of(
        KINDS[kind], asked, Counter((mark.label, False) for mark in marks if mark.label is not None)
    )


def test_an_answer_as_it_is_shown_reads_as_itself_in_any_case(kind):
    rng = np.random.default_rng(0)
    texts = [DRAWS[kind](rng) for _ in range(50)]
    known = vocabulary(kind, [*texts, *texts, *map(str.upper, texts)])
    # A text keeps its worker's spelling, and is folded only when it is compared.
    assert [known.answer(text if kind == "text" else text.upper()).label for text in texts] == texts
    assert len({known.answer(text).match_text for text in texts}) == len(set(texts))


def test_any_text_is_an_answer_or_is_set_aside_with_a_reason(kind):
    rng = np.random.default_rng(0)
    pieces = [*"[]{},:\"'\\|\n 1.-", "start", "end", "label", "null", "\\u00df", "\\ud800", "1e999", "left"]
    texts = [
        "",
        "[" * 5000,
        '["\\ud800"]',
        '[[0, 1, "\\ud800"]]',
        *("".join(rng.choice(pieces, rng.integers(1, 12))) for _ in range(3000)),
    ]
    known = vocabulary(kind, texts)
    answers = [known.answer(text) for text in texts]
    assert answers[0].set_aside_as == "no_label"
    assert {each.set_aside_as for each in answers} <= {
        None,
        "no_label",
        "undeclared_label",
        "bad_span",
        "bad_ranking",
        "bad_box",
    }
    assert all(each.label.encode() for each in answers if not each.set_aside_as)
