"""The checks on ids, silences, vocabularies, shapes and exports, as docs/reference/warnings.md states
them.
"""

import json
from collections import Counter
from pathlib import Path

import pytest

from aq_lib.checks import exports, ids, labels, shapes, silence
from aq_lib.checks.problem import Tallies, Tally
from aq_lib.kinds.rating.scale import without_thousands
from aq_lib.readers.hindsight import has_own_ids
from aq_lib.settings import Asked
from library_readings import exported, understood

RATING = {"kind": "rating"}
SCALE = list("12345") * 20


def brief(problems):
    return [(each.code, each.severity) for each in problems]


@pytest.mark.parametrize(
    ("counts", "found"),
    [
        ({"missing_answers": 11, "answers": 989}, [("incomplete_export", "doubt")]),
        ({"missing_answers": 10, "answers": 990}, [("incomplete_export", "warning")]),
        ({"missing_last_page": 1, "answers": 990}, [("incomplete_export", "doubt")]),
        ({"missing_predictions": 1}, [("incomplete_export", "warning")]),
        ({"hidden_drafts": 1}, [("hidden_drafts", "doubt")]),
        ({"predictions_shown": 6, "answers": 100}, [("predictions_shown", "hint")]),
        ({"edited_by_others": 6, "answers": 100}, [("edited_by_others", "hint")]),
        ({"predictions_shown": 5, "edited_by_others": 5, "answers": 100}, []),
    ],
)
def test_what_the_readers_counted(counts, found):
    assert brief([*exports.incomplete(Counter(counts)), *exports.history(Counter(counts))]) == found


@pytest.mark.parametrize(
    ("check", "on", "off"),
    [
        (ids.id_with_several_texts, [("several_contents", 6, 100)], [("several_contents", 5, 100)]),
        (ids.id_with_several_texts, [("several_contents", 3, 10)], [("several_contents", 2, 10)]),
        (ids.republished_tasks, [("same_content", 21, 100, 21)], [("same_content", 20, 100, 20)]),
        # The same workers met most of those texts twice.
        (ids.republished_tasks, [("same_content", 50, 100, 41)], [("same_content", 50, 100, 40)]),
        (
            ids.worker_meets_nobody,
            [("shared_tasks", 30, 45), ("strangers", 15, 0, 15)],
            [("shared_tasks", 30, 44), ("strangers", 14, 0, 14)],
        ),
        # Others work alone too.
        (
            ids.worker_meets_nobody,
            [("shared_tasks", 30, 65), ("strangers", 30, 0, 30)],
            [("shared_tasks", 30, 66), ("strangers", 30, 0, 30)],
        ),
        # The content shows that the stranger's tasks are others.
        (
            ids.worker_meets_nobody,
            [("shared_tasks", 30, 60), ("strangers", 30, 0, 30), ("same_content", 1, 60)],
            [("shared_tasks", 30, 60), ("strangers", 30, 0, 30), ("same_content", 0, 60)],
        ),
    ],
)
def test_ids_against_content(check, on, off):
    found = [brief(check(Tallies(Tally(*row) for row in rows))) for rows in (on, off)]
    assert found == [[(check.__name__, "doubt")], []]


def numbered(texts, first=0):
    return {str(number): f"text {text}" for number, text in enumerate(texts, first)}


@pytest.mark.parametrize(
    ("other", "is_joined"),
    [
        (numbered(range(40), 100), True),
        (numbered([1, 2, 0, *range(3, 40)]), True),
        (numbered([1, 0, *range(2, 40)]), False),
        (numbered(range(40, 80), 40), False),
        # Content does not tell this file's own tasks apart.
        (numbered([0, 0, 0, 0, *range(4, 40)], 100), False),
    ],
)
def test_files_are_joined_by_content_only_when_that_is_certain(other, is_joined):
    assert has_own_ids({Path("a"): numbered(range(40)), Path("b"): other}) is is_joined


def blanks(*rows, says_blank=False, is_set_of_labels=False, **counts):
    tallies = Tallies(Tally(*row) for row in rows)
    return brief(
        silence.unclear_blanks(tallies, Asked(says_blank=says_blank), Counter(counts), is_set_of_labels)
    )


def test_a_blank_is_doubted_where_the_file_cannot_say():
    doubted = [
        blanks(("sheet_blank", 11, 1000)),
        blanks(unclear_silence=11, answers=1000),
        blanks(("short_tasks", 11, 100)),
        blanks(("short_tasks", 11, 100), ("outcome", 1, 0, 0, "further_tick"), is_set_of_labels=True),
    ]
    assert doubted == [[("unclear_silence", "doubt")]] * 4
    assert not any(
        [
            blanks(("sheet_blank", 10, 1000)),
            blanks(("sheet_blank", 500, 1000), says_blank=True),
            blanks(unclear_silence=10, answers=1000),
            blanks(("short_tasks", 10, 100)),
            blanks(("short_tasks", 50, 100, 1)),
            blanks(("short_tasks", 11, 100), ("outcome", 11, 0, 0, "bad_span")),
            blanks(("short_tasks", 11, 100), is_set_of_labels=True),
        ]
    )


@pytest.mark.parametrize(
    ("name", "n", "n_empty", "severity"),
    [
        ("nothing", 5, 29, "doubt"),
        ("nothing", 5, 31, None),
        ("nothing", 4, 20, None),
        ("undone in a queue", 1, 61, "doubt"),
        ("undone in a queue", 1, 59, "warning"),
    ],
)
def test_an_experts_blank_is_set_against_the_workers(name, n, n_empty, severity):
    """On the other tasks, 20 of 100 answers are empty."""
    tallies = Tallies([Tally("expert_silence", n, 100, n_empty, name), Tally("expert_silence", 50, 100, 20)])
    assert brief(silence.empty_expert_labels(tallies, Asked())) == [("empty_expert_labels", severity)] * bool(
        severity
    )


@pytest.mark.parametrize(
    ("source", "given", "severity", "is_set_aside"),
    [
        ("expert", "ab" * 20 + "x" * 11, "doubt", False),
        ("expert", "ab" * 20 + "x" * 10, None, False),
        ("expert", "a" * 3 + "x" * 9, None, False),
        ("control", "ab" * 20 + "x" * 11, "doubt", False),
        ("expert", "xyxyx", "doubt", True),
        ("expert", "xyxy", None, False),
        # One class that every worker misses is no other coding.
        ("expert", "x" * 20, "doubt", False),
        ("judge j", "a" * 19 + "x" * 81, "doubt", True),
        ("judge j", "ab" * 10 + "x" * 80, "warning", False),
        # "x" takes the place of "b".
        ("expert", "a" * 40 + "x" * 11, "doubt", True),
        ("judge j", "a" * 40 + "x" * 11, "doubt", True),
    ],
)
def test_other_words_than_the_workers(source, given, severity, is_set_aside):
    found = understood("ab" * 50, others={source: given})
    assert brief(found.problems) == [(f"{source.split()[0]}_label_unused", severity)] * bool(severity)
    assert (source in found.foreign) is is_set_aside


@pytest.mark.parametrize(
    ("given", "is_doubted", "is_set_aside"),
    [
        (["0.1", "0.5", "0.9"] * 5, True, True),
        (["10", "50", "90"] * 5, True, True),
        (list("01234") * 5, True, False),
        (list("0123451234") * 2, False, False),
        (list("34") * 5, False, False),
    ],
)
def test_a_judge_on_another_scale(given, is_doubted, is_set_aside):
    found = understood(SCALE, RATING, {"judge j": given})
    assert ("judge_label_unused" in found.doubts, bool(found.foreign)) == (is_doubted, is_set_aside)


@pytest.mark.parametrize(
    ("texts", "asked", "is_doubted"),
    [
        ([*SCALE, "9"], {}, True),
        ([*SCALE, "8"], {}, False),
        ([*SCALE * 10, "9"], {}, False),
        ([*SCALE, "-1", "-1"], {}, True),
        ([*SCALE, "9"], {"max": 10}, False),
        ([str(round(1.3**power)) for power in range(30)] * 2, {}, False),
    ],
)
def test_a_far_rating_is_doubted_if_it_moves_the_figures(texts, asked, is_doubted):
    assert ("off_scale_values" in understood(texts, RATING | asked).doubts) is is_doubted


@pytest.mark.parametrize(
    ("texts", "changes"),
    [
        (["1,200", "36"], {"1,200": "1200"}),
        (["1,200", "35"], {}),
        (["48.857", "50", "100"], {}),
        (["1.250", "450.5"], {}),
        (["1,200,000", "2"], {"1,200,000": "1200000"}),
    ],
)
def test_a_mark_stands_for_thousands_only_beside_large_numbers(texts, changes):
    assert without_thousands(Counter(texts)) == changes


def test_commas_before_three_digits_alone_are_unclear():
    assert list(understood(["1,200", "2,400"], RATING).doubts) == ["unclear_numbers"]
    assert not understood(["1,200", "2,4"], RATING).doubts


@pytest.mark.parametrize(
    ("tags", "is_doubted"), [("O B-PER", True), ("B I O", True), ("B O", False), ("O B-PER other", False)]
)
def test_tags_of_tokens(tags, is_doubted):
    assert ("looks_like_spans" in understood(tags.split()).doubts) is is_doubted


@pytest.mark.parametrize(
    ("answers", "is_doubted"),
    [
        ({"ax": 5, "ay": 5, "bx": 5, "by": 5}, True),
        ({"ax": 5, "ay": 5, "bx": 5, "by": 4}, False),
        ({"ax": 9, "by": 10, "a": 1}, False),
        ({"ab": 9, "bc": 9, "ac": 9}, False),
        ({"abc": 20}, True),
    ],
)
def test_one_tick_from_each_group(answers, is_doubted):
    assert bool(list(shapes.fixed_ticks({frozenset(ticks): n for ticks, n in answers.items()}))) is is_doubted


def test_a_part_that_a_reader_does_not_know_is_named(tmp_path):
    result = {"from_name": "kind", "type": "choices", "value": {"choices": ["cat"]}}
    annotation = {"completed_by": 1, "result": [result, {"type": "relation"}], "appeals": [{"by": 2}]}
    (tmp_path / "a.json").write_text(json.dumps([{"id": 1, "data": {}, "annotations": [annotation]}]))
    assert exported(tmp_path / "a.json").left_out == {"relation", "appeals"}


def test_tasks_that_are_empty_for_all_are_doubted_if_no_blank_is_ever_disputed():
    assert blanks(("empty_tasks", 20, 20, 0)) == [("unclear_silence", "doubt")]
    assert not any(blanks(("empty_tasks", *counts)) for counts in [(19, 20, 0), (20, 19, 0), (20, 20, 1)])


@pytest.mark.parametrize(
    ("other", "n_found"), [((20, 2, 2), 1), ((19, 2, 2), 0), ((20, 1, 2), 0), ((20, 2, 1), 0)]
)
def test_teams_with_no_label_in_common(other, n_found):
    tallies = Tallies([Tally("words", 300, 3, 4), Tally("words", *other)])
    assert len(list(labels.labels_of_one_team(tallies))) == n_found


@pytest.mark.parametrize(("counts", "n_found"), [([10, 11], 1), ([10, 10], 0), ([60], 0)])
def test_a_worker_with_a_scale_of_their_own(counts, n_found):
    tallies = Tallies(Tally("lone_label", n, 100, 400, str(n)) for n in counts)
    assert len(list(labels.label_of_one_worker(tallies, has_classes=False))) == n_found


@pytest.mark.parametrize(("stray", "codes"), [("10", ["expert_label_unused"]), ("9", [])])
def test_one_far_value_of_an_expert_is_doubted(stray, codes):
    assert list(understood(SCALE, RATING, {"expert": [*SCALE, stray]}).doubts) == codes


def test_a_page_of_an_api_is_read_and_found_incomplete(tmp_path):
    result = [{"from_name": "q", "type": "choices", "value": {"choices": ["a"]}}]
    reviews = [
        {"accepted": False, "created_at": "2026-03-02T10:00:00Z"},
        {"accepted": True, "created_at": "2026-03-02T12:00:00+05:00"},
    ]
    task = {"id": 1, "data": {}, "annotations": [{"completed_by": 1, "result": result, "reviews": reviews}]}
    (tmp_path / "page.json").write_text(json.dumps({"tasks": [task], "total": 500}))
    found = exported(tmp_path / "page.json")
    assert (found.codes, list(found.rows["status"])) == ({"incomplete_export"}, ["rejected"])


def test_only_the_newest_of_prodigys_reviews_decides(tmp_path):
    review = {"_task_hash": 1, "_input_hash": 1, "_view_id": "review", "answer": "accept"}
    (tmp_path / "db.jsonl").write_text("\n".join(json.dumps(review | {"_timestamp": n}) for n in (100, 99)))
    rows = exported(tmp_path / "db.jsonl").rows
    assert list(rows["_timestamp"][rows["aq.older"] == "yes"]) == ["99"]


@pytest.mark.parametrize(("size", "n_workers", "n_found"), [(80, 7, 0), (79, 7, 1), (80, 6, 1)])
def test_short_tasks_of_a_crowd_are_doubted_only_if_they_have_less_to_mark(size, n_workers, n_found):
    tallies = Tallies([Tally("short_tasks", 50, 100), Tally("set_sizes", size, 100, 3)])
    assert len(list(silence.unclear_blanks(tallies, Asked(), Counter(), False, n_workers))) == n_found
