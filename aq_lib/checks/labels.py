"""Labels that are undeclared, that may mean no answer, or that are not single labels."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from .. import limits
from ..figures import Question
from ..records import grouped
from ..stats.intervals import ratio
from ..vocabulary.marks import Use
from ..words import figure, known
from .problem import DOUBT, ERROR, WARNING, Problem, Tallies
from .shapes import token_tags

NO_ANSWER_MARKS = ("na", "n/a", "#n/a", "null", "nan")
DASHES = ("-", "--")
# What a word processor puts in place of quotes and dashes.
PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u2013\u2014", '\'\'"""--')
CLOSING_MARKS = ".,;:。 "
# The macro `ticked` writes this before a value that is neither true nor false.
NOT_A_TICK = "(not a tick) "
HEAD, TAIL = re.compile("^([^,;|]*[^,;| ]) *[,;|]"), re.compile(r"[,;|] *([^,;|]*[^,;|0])\Z")
NESTED = re.compile(r"""\n|^\[ *[\[{]|^\[ *["'0-9].*,.*\]\Z|^\[ *["'][^\]]*\Z|^[{] *["']""")
# A set has been taken apart, so a list that is left in it was cut off or lay in another.
NESTED_IN_SET = re.compile(r"""^\[ *[\[{"']|^\[ *[0-9].*,.*\]\Z|^[{] *["']""")


def n_labels(uses: Sequence[Use]) -> int:
    return len({use.match.label_key for use in uses} - {None})


def class_problems(question: Question, uses: Sequence[Use], is_set: bool = False) -> Iterator[Problem]:
    """Of a kind whose labels are classes."""
    yield from no_answer_as_label(question, uses)
    yield from label_spellings(uses)
    yield from token_tags(question, uses)
    yield from too_many_classes(question, uses)
    yield from not_single_labels(question, uses, is_set)


def no_answer_as_label(question: Question, uses: Sequence[Use]) -> Iterator[Problem]:
    has_plus = any(use.match.match_text == "+" for use in uses)
    marks = NO_ANSWER_MARKS + (() if has_plus else DASHES)
    found = [
        use
        for use in uses
        if use.match.match_text in marks and use.match.label_key and not use.match.is_declared
    ]
    if found:
        n, n_answers = sum(use.n for use in found), sum(use.n for use in uses if not use.is_control)
        yield Problem(
            "no_answer_as_label",
            DOUBT if n > limits.MAX_NO_ANSWER_SHARE * n_answers else WARNING,
            f'The label "{min(use.match.label for use in found)}" is scored as a class. If it means no '
            "answer, list it in aq_missing_labels. If it is a class, declare it in aq_labels.",
            n,
        )


def label_spellings(uses: Sequence[Use]) -> Iterator[Problem]:
    """They are not merged, since a tag set may have both "v" and "v."."""

    def bare(use: Use) -> str:
        text = unicodedata.normalize("NFKC", use.match.match_text).translate(PLAIN_MARKS)
        return text.rstrip(CLOSING_MARKS) or text

    uses = [use for use in uses if use.match.label_key and not use.match.is_declared]
    n, examples = 0, []
    for alike in grouped(uses, bare).values():
        spellings = grouped(alike, lambda use: use.match.label)
        if len(spellings) > 1:
            n += sum(sorted(sum(use.n for use in own) for own in spellings.values())[:-1])
            examples.append('" and "'.join(sorted(spellings)[:2]))
    if n:
        yield Problem(
            "label_spellings",
            DOUBT if n > limits.MAX_SILENT_SHARE * sum(use.n for use in uses) else WARNING,
            f'Labels such as "{min(examples)}" are scored as two classes. If they are one, join them with '
            "answers in aq_questions. If they are not, declare them in aq_labels.",
            n,
        )


def too_many_classes(question: Question, uses: Sequence[Use]) -> Iterator[Problem]:
    uses = [use for use in uses if use.match.label_key]
    n_answers, n_given = sum(use.n for use in uses), n_labels([use for use in uses if use.n])
    is_free_text = not any(use.match.is_declared for use in uses) and n_given > max(
        limits.MIN_FREE_TEXT_LABELS, limits.MIN_FREE_TEXT_SHARE * n_answers
    )
    if is_free_text or n_labels(uses) > limits.MAX_CLASSES:
        yield Problem(
            "too_many_classes",
            ERROR,
            f"{question.subject} has {n_labels(uses)} different labels in {n_answers} answers. Is the label "
            'column free text? Name the right one with aq_columns: {label: "its name"}. '
            f"Up to {limits.MAX_CLASSES} classes are allowed; declare rare ones in aq_labels. "
            "If the answers are scores, give the question the kind rating in aq_questions, and if they are "
            "transcripts the kind text.",
        )


def not_single_labels(question: Question, uses: Sequence[Use], is_set: bool) -> Iterator[Problem]:
    spellings = {use.spelling for use in uses}

    def lists_labels(text: str) -> bool:
        """Two of the question's labels with a separator between them. 2,0 is a number."""
        return all((found := end.search(text)) and found[1] in spellings for end in (HEAD, TAIL))

    given = (use.spelling for use in uses if use.n and use.match.label_key and not use.match.is_declared)
    nested = NESTED_IN_SET if is_set else NESTED
    if found := [text for text in given if nested.search(text) or lists_labels(text)]:
        example = min(found).replace("\n", " | ")[:80]
        fix = (
            "Check that no list is cut off or nested, and that options have their separator in aq_questions."
            if is_set
            else f"If they list options, set aq_questions: {{{question.question}: {{kind: multi_select}}}}, "
            "with their separator if it is no bar. An export tells its own kinds with aq_questions: auto."
        )
        yield Problem(
            "not_single_labels",
            ERROR,
            f'{question.subject} has answers such as "{example}", which are not single labels. {fix} '
            "Otherwise name another column with aq_columns or, if this really is one label, declare it in "
            "aq_labels.",
        )


def not_a_tick(question: Question, uses: Sequence[Use]) -> Iterator[Problem]:
    if found := [
        use.spelling.removeprefix(NOT_A_TICK) for use in uses if use.spelling.startswith(NOT_A_TICK)
    ]:
        message = f"{question.subject}: {min(found)}. A column of ticks holds true or false, or 1 or 0."
        yield Problem("not_a_tick", ERROR, message)


def undeclared_labels(question: Question, tallies: Tallies, refused: str, advice: str) -> Iterator[Problem]:
    listed = sorted(tallies.all("refused_label"), key=lambda row: (-row.n, row.name))[
        : limits.MAX_LISTED_LABELS
    ]
    if listed:
        share = known(ratio(tallies.outcome("undeclared_label"), tallies.outcome()), 0)
        labels = ", ".join(f'"{row.name}"' for row in listed)
        yield Problem(
            "undeclared_labels",
            ERROR if share > limits.MAX_UNDECLARED_SHARE else WARNING,
            f"{question.subject}: {figure(100 * share, 1)}% of the rows have {refused} (the limit is "
            f"{limits.MAX_UNDECLARED_SHARE:.0%}). Undeclared, in any input: {labels}. "
            f"{advice} or, if they mean no answer, list them in aq_missing_labels.",
            sum(row.n for row in listed),
        )


# By what is wrong with most of the bad spans.
SPAN_ADVICE = {
    "decimal": "Most have decimal offsets. Multiply them to whole numbers, such as milliseconds.",
    "empty": "Most end where they start. If the end is a span's last place, "
    "set ends: inclusive in aq_questions.",
    "no offsets": "Most have a label and no offsets. Fill those in, or empty the "
    "label where nothing was marked.",
}


def span_advice(tallies: Tallies) -> str:
    flaws = sorted(tallies.all("flaw"), key=lambda row: (-row.n, row.name))
    return SPAN_ADVICE.get(
        flaws[0].name if flaws else "",
        "Name the columns of the offsets with start and end in aq_questions, or give each answer as a JSON "
        "list. Offsets count from 0.",
    )


def bad_spans(tallies: Tallies) -> Iterator[Problem]:
    n = tallies.outcome("bad_span") + tallies.one("unreadable_marks").n
    if n:
        yield Problem(
            "bad_spans",
            DOUBT if n > limits.MAX_BAD_SPAN_SHARE * tallies.outcome() else WARNING,
            f"{n} spans are reversed, empty, negative or unreadable, and are set aside. "
            f"{span_advice(tallies)}",
            n,
        )


def is_foreign(n: int, n_among: int) -> bool:
    return n >= limits.MIN_FOREIGN_ROWS and n > limits.MAX_FOREIGN_SHARE * n_among


def labels_of_one_team(tallies: Tallies) -> Iterator[Problem]:
    """Teams with their own words never disagree by chance, which inflates agreement beyond it."""
    teams = [
        row
        for row in tallies.all("words")
        if min(row.n_among, row.n_all) > 1 and row.n >= limits.MIN_FOREIGN_ROWS * row.n_among
    ]
    if len(teams) > 1:
        examples = '" and "'.join(sorted(row.name for row in teams)[:2])
        yield Problem(
            "labels_of_one_team",
            DOUBT,
            f'{len(teams)} groups of workers have no label in common, such as those who give "{examples}". '
            "If they mean the same, join them with answers in aq_questions. If they answer different "
            "questions, name the column that says so as question or project in aq_columns.",
            sum(sorted(row.n for row in teams)[:-1]),
        )


def label_of_one_worker(tallies: Tallies, has_classes: bool = True) -> Iterator[Problem]:
    """On a scale, one point that only one worker gives can be mere harshness."""
    lone = [row for row in tallies.all("lone_label") if row.n_all - row.n_among >= limits.MIN_FOREIGN_ROWS]
    if has_classes:
        found = [row for row in lone if is_foreign(row.n, row.n_among)]
    else:
        by_worker = grouped(lone, lambda row: row.n_among).items()
        found = [
            row
            for n, own in by_worker
            for row in own
            if len(own) > 1 and is_foreign(sum(each.n for each in own), n)
        ]
    if found:
        yield Problem(
            "label_of_one_worker",
            DOUBT,
            f'Only one worker uses the label "{min(row.name for row in found)}", and uses it often. They '
            "may have their own spelling or scale. Make the spellings equal, or the scales. If the label is "
            "right, declare the labels in aq_labels.",
            sum(row.n for row in found),
        )
