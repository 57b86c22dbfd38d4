"""How written answers are read and matched, as docs/inputs.md and the page of each kind state it."""

from collections import Counter
from math import nan

import pytest

from aq_lib import words
from aq_lib.checks.labels import not_a_tick
from aq_lib.figures import Question
from aq_lib.kinds import KINDS
from aq_lib.settings import Asked
from aq_lib.vocabulary.literals import literal
from aq_lib.vocabulary.matches import Declared, Vocabulary, marks_of
from aq_lib.vocabulary.text import normalised, number

UNDECLARED, NO_LABEL, BAD_SPAN, NONE = "undeclared_label", "no_label", "bad_span", "(none)"


def read(kind, answers, controls=(), declared=(), missing=(), **asked):
    """The vocabulary and its counts. `answers` is a list, or says how often each is given."""
    kind = KINDS[kind]
    asked, counts = Asked(kind.name, **{"blank": kind.blanks[0]} | asked), Counter()
    for texts, is_control in ((answers, False), (controls, True)):
        for text, n in Counter(texts).items():
            for mark in marks_of(kind, asked, text, is_control):
                if mark.label is not None:
                    counts[mark.label, is_control] += n * mark.is_use
    declared = [Declared(each) if isinstance(each, str) else Declared(*each) for each in declared]
    return Vocabulary.of(kind, asked, counts, declared, missing), counts


def fate(kind, text, **given):
    """Why an answer is set aside, or else its label."""
    found = read(kind, [text], **given)[0].answer(text)
    return found.set_aside_as or found.label


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        *[
            (*pair, True)
            for pair in [
                ("Spam", "\ufeff sPAM\u00a0"),
                ("a b", "a \t b"),
                ("é", "e\u0301"),
                ("2,5", "2.5"),
                ("-2", "-2.00"),
                ("2", "2,0"),
                ("STRASSE", "Straße"),
                ("ΟΔΟΣ", "οδοσ"),
                ("İ", "i"),
            ]
        ],
        *[(*pair, False) for pair in [("007", "7"), ("1,000", "1"), ("2.5", "2"), ("ab", "a b"), ("é", "e")]],
    ],
)
def test_labels_match_across_case_spaces_and_the_writing_of_numbers(one, other, is_same):
    assert (normalised(one) == normalised(other)) == is_same


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" -1,5 ", -1.5),
        (".5", 0.5),
        ("+2.", 2),
        ("1E3", 1000),
        ("9e299", 9e299),
        *[(text, nan) for text in ("", "nan", "inf", "-1e300", "1_0", "1,2,3", "٣")],
    ],
)
def test_only_plain_finite_numbers_are_numbers(text, expected):
    assert number(text) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (' [1.50, "a", null]', ["1.50", "a", None]),
        ("['a, b', \"c\", '']", ["a, b", "c", ""]),
        (r"['it\'s', 'a\nb\tc', '\u00e9']", ["it's", "a\nb\tc", "é"]),
        (r"['\u4e2d']", ["中"]),
        ("{a:b}", {"a": "b"}),
        ("[a b, c:d]", ["a b", "c:d"]),
        ('{a,"b c"}', ["a", "b c"]),
        ("[{'start': 0, label: B:PER}, [x]]", [{"start": "0", "label": "B:PER"}, ["x"]]),
        *[(text, None) for text in ("a", "1", "[a", "[a] b", "['a' b]", "{[a]: b}")],
        pytest.param("[" * 2000, None, id="too deep"),
    ],
)
def test_lists_are_read_as_json_python_and_engines_write_them(text, expected):
    assert literal(text) == expected


def test_a_label_is_shown_as_declared_or_as_most_write_it():
    vocabulary, _ = read("choice", {"spam": 2, " spam": 2, "SPAM": 3, "ham": 1, "Ham": 1, "": 9})
    assert sorted((each.label_key, each.label) for each in vocabulary.labels) == [(1, "Ham"), (2, "spam")]
    assert fate("choice", "SPAM", declared=["Spam"]) == "Spam"


@pytest.mark.parametrize(
    ("kind", "text", "given", "expected"),
    [
        ("choice", "NA", {}, "NA"),
        ("choice", "NA", {"missing": ["na"], "declared": ["a"]}, NO_LABEL),
        ("choice", " ", {}, NO_LABEL),
        ("choice", "b", {"declared": ["a"]}, UNDECLARED),
        ("choice", "us", {"declared": ["US", "us"]}, "us"),
        ("choice", "Us", {"declared": ["US", "us"]}, UNDECLARED),
        ("choice", NONE, {"declared": ["a"], "blank": "answer"}, NONE),
        ("choice", NONE, {"declared": ["a"]}, UNDECLARED),
        *[("pairwise", text, {"declared": ["a"]}, text) for text in ("left", "Right", "tie")],
        ("pairwise", "both", {}, UNDECLARED),
        *[("rating", text, {"min": 0, "max": 5}, text) for text in ("0", "5")],
        *[("rating", text, {"min": 0, "max": 5}, UNDECLARED) for text in ("-0.01", "5.01", "good")],
        ("rating", "3", {"declared": [("good", 3)]}, UNDECLARED),
        ("multi_select", "tone| facts|tone", {}, "facts|tone"),
        ("multi_select", "b;a", {"separator": ";"}, "a|b"),
        *[("multi_select", text, {}, "a|b") for text in ('["b", null, "a"]', "{b,a}", "[b] [a]", "b\na")],
        ("multi_select", "[b|a", {}, "[b|a"),
        ("multi_select", "[true]", {}, "true"),
        ("multi_select", "[]", {}, NONE),
        ("multi_select", "[]", {"blank": "missing"}, NO_LABEL),
        ("multi_select", "", {}, NO_LABEL),
        ("multi_select", NONE, {"declared": ["a"]}, NONE),
        ("multi_select", "a|b", {"declared": ["a"]}, UNDECLARED),
        ("multi_select", "a|NA", {"missing": ["NA"]}, "a"),
        ("multi_select", "NA", {"missing": ["NA"]}, NO_LABEL),
        *[
            ("spans", text, {}, '[[0,2,"PÉR"]]')
            for text in (
                '[[0, 2, "PÉR"], [0, 2.0, "PÉR"]]',
                '[0, 2, "PÉR"]',
                '0, 2, "PÉR"',
                '{"start": 0, "end": 2, "label": "PÉR"}',
                '[{"startOffset": 0, "end_offset": 2, "label": "PÉR"}]',
                '[{"value": {"start": 0, "end": 2, "labels": ["PÉR"]}}]',
                '[null, [0, 2, "PÉR"], [3, 3, "LOC"]]',
            )
        ],
        ("spans", '[[10, 11, "A"], [9, 12, "B"]]', {}, '[[9,12,"B"],[10,11,"A"]]'),
        *[("spans", text, {}, '[[0,1000000000,"span"]]') for text in ("[[0, 1e9]]", "[[0, 1e9, []]]")],
        *[
            ("spans", text, {}, BAD_SPAN)
            for text in (
                "[[2, 2]]",
                "[[3, 2]]",
                "[[-1, 2]]",
                "[[0.5, 2]]",
                "[[0, 1000000001]]",
                "[[0]]",
                '{"end": 2}',
                "[[0, 2",
                "text",
            )
        ],
        *[("spans", text, {}, NONE) for text in ("[]", NONE)],
        ("spans", "NA", {"missing": ["NA"]}, NO_LABEL),
        ("spans", "[[0, 2, A], [3, 4, B]]", {"declared": ["A"]}, UNDECLARED),
    ],
)
def test_an_answer_gets_its_label_or_is_set_aside(kind, text, given, expected):
    assert fate(kind, text, **given) == expected


@pytest.mark.parametrize(
    ("text", "declared", "position"), [("2,5", [], 2.5), ("Good", [("good", 4)], 4), ("1", [("1", 10)], 10)]
)
def test_a_rating_is_its_declared_position_or_its_own_number(text, declared, position):
    assert read("rating", [text], declared=declared)[0].answer(text).position == position


def test_a_bar_inside_an_option_does_not_make_it_two():
    answers = ['["a|b"]', "a|b", "B|A"]
    one, two, again = (each.match_text for each in map(read("multi_select", answers)[0].answer, answers))
    assert one != two == again


@pytest.mark.parametrize(
    ("kind", "label", "control", "expected"),
    [
        ("choice", "a", "", (None, None)),
        ("choice", "B", "a\nb", ("b", None)),
        ("choice", "c", "b\na", ("a", None)),
        ("choice", "a", "NA", (None, None)),
        ("choice", "NA", "a", ("a", NO_LABEL)),
        ("choice", "x", "", (None, UNDECLARED)),
        ("choice", "a", "a\nx", ("a", UNDECLARED)),
        ("multi_select", "a", "b\na", ("a|b", None)),
    ],
)
def test_of_several_accepted_labels_the_one_given_is_the_reference(kind, label, control, expected):
    found = read(kind, [label], [control], "abc", ["NA"])[0].meaning(label, control)
    assert (found.control and found.control.label, found.set_aside_as) == expected
    assert found.given.match_text == label.lower()


def checked(kind, answers, **given):
    vocabulary, counts = read(kind, answers, **given)
    found = list(KINDS[kind].check(Question(), vocabulary.uses(counts), vocabulary.asked))
    assert all(each.message for each in found)
    return [(each.code, each.severity, each.n_rows) for each in found]


@pytest.mark.parametrize(
    ("kind", "answers", "given", "expected"),
    [
        ("choice", {"spam.": 2, "spam": 98, "ham": 100}, {}, [("label_spellings", "warning", 2)]),
        ("choice", {"\uff48am": 3, "spam": 97, "ham": 100}, {}, [("label_spellings", "doubt", 3)]),
        ("choice", {"it\u2019s": 3, "it's": 97}, {}, [("label_spellings", "doubt", 3)]),
        ("choice", {"yes?": 50, "yes": 50, ".": 50, ",": 50}, {}, []),
        ("choice", {"N/A": 2, "a": 198}, {}, [("no_answer_as_label", "warning", 2)]),
        ("choice", {"-": 2, "a": 197}, {"controls": {"a": 50}}, [("no_answer_as_label", "doubt", 2)]),
        ("choice", ["-", "+"], {}, []),
        ("choice", ["NA"], {"declared": ["NA"]}, []),
        ("choice", ["NA"], {"missing": ["NA"]}, []),
        ("rating", ["NA", "1", "2", "3"], {}, []),
        ("choice", ["1", "2", "3", "3", ""], {}, [("numeric_scale", "hint", 4)]),
        ("choice", ["1", "2"], {}, []),
        ("choice", ["1", "2", "x"], {}, []),
        ("choice", ["1", "2", "3"], {"is_declared": True}, []),
        ("choice", ["1"], {"declared": [("1", 1), ("2", 2), ("3", 3)]}, []),
    ],
)
def test_labels_that_may_mean_something_else_are_pointed_out(kind, answers, given, expected):
    assert checked(kind, answers, **given) == expected


def names(n, times=1, form="x{}"):
    return {form.format(i): times for i in range(n)}


@pytest.mark.parametrize(
    ("kind", "answers", "given", "code"),
    [
        ("choice", names(51), {}, "too_many_classes"),
        ("choice", names(50), {}, None),
        ("choice", names(60, 2) | {"x0": 1}, {}, "too_many_classes"),
        ("choice", names(60, 2), {}, None),
        ("choice", names(51), {"declared": names(51)}, None),
        ("choice", [], {"declared": names(5001)}, "too_many_classes"),
        ("choice", [], {"declared": names(5000)}, None),
        ("multi_select", names(201, 2), {}, "too_many_options"),
        ("multi_select", names(200, 2), {}, None),
        ("spans", names(201, 2, "[0, 1, x{}]"), {}, "too_many_span_labels"),
        ("spans", names(200, 2, "[0, 1, x{}]"), {}, None),
        ("multi_select", [r"caf\u00e9"], {}, "escaped_option"),
        *[
            ("choice", ["a", "b", text], {}, "not_single_labels")
            for text in ("a, b", "a|b", "a\nb", '["x", "y"]', '{"x": 1}')
        ],
        *[
            ("multi_select", ["a", "b", text], {}, "not_single_labels")
            for text in ('["a", "b"', '[["a"], "b"]', '[{"x": 1}]')
        ],
        ("choice", ["a", "b", '["a", "b'], {}, "not_single_labels"),
        ("spans", [r'[[0, 2, "new\nline"]]'], {}, None),
        *[("choice", ["a", "b", "2", "0", text], {}, None) for text in ("a, x", "x, b", "2,0", "[x]")],
        ("choice", ["a, b"], {"declared": ["a", "b", "a, b"]}, None),
    ],
)
def test_answers_that_are_no_labels_stop_the_build(kind, answers, given, code):
    assert checked(kind, answers, **given) == ([(code, "error", 0)] if code else [])


def test_a_column_of_ticks_holds_only_true_or_false():
    vocabulary, counts = read("multi_select", ["cat", "(not a tick) dog holds 7"])
    (found,) = not_a_tick(Question(question="pets"), vocabulary.uses(counts))
    assert found[:2] == ("not_a_tick", "error")
    assert found.message.startswith('Project "default", question "pets": dog holds 7.')


@pytest.mark.parametrize(
    ("value", "percent", "figure"),
    [
        (0.125, "13%", "0.13"),
        (0.12499, "12%", "0.12"),
        (-0.125, "-13%", "-0.13"),
        (-0.001, "0%", "0.00"),
        (0.625 - 1e-12, "63%", "0.63"),
    ],
)
def test_a_half_is_rounded_away_from_zero(value, percent, figure):
    assert (words.percent(value), words.figure(value)) == (percent, figure)


def test_two_declared_spellings_are_two_labels():
    vocabulary, counts = read("choice", ["US"], declared=["US", "us"])
    assert len(vocabulary.labels) == 2
    assert sorted((use.spelling, use.n, use.is_control) for use in vocabulary.uses(counts)) == [
        ("US", 1, False),
        ("us", 0, False),
    ]


def test_text_in_place_of_spans_is_no_use_of_a_label():
    assert checked("spans", names(60)) == []


@pytest.mark.parametrize(("text", "expected"), [(r"['\ud83d\ude00']", "😀"), (r'["\ud83d"]', "\ufffd")])
def test_escaped_halves_of_a_letter_are_joined_or_replaced(text, expected):
    assert fate("multi_select", text) == expected


@pytest.mark.parametrize("label", ["a\xa0b", "c\rd", "\u200b", "\U000e0001", 'it\'s "so"', "C:\\x41"])
def test_a_list_that_python_printed_is_read_back(label):
    assert literal(repr([label, "b"])) == [label, "b"]
