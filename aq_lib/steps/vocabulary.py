"""The step that reads each distinct answer. Sets grow with the votes, so the texts pass through in blocks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd

from ..checks import labels, optional
from ..checks.problem import Problem, Tally
from ..engines import Engine, Part, Table
from ..figures import Question
from ..kinds import KINDS
from ..records import frame, records, schema_of
from ..settings import Settings
from ..vocabulary.marks import UNDECLARED, Match, Use
from ..vocabulary.matches import Counts, Vocabulary, marks_of
from .tables import questions_of


class Spelling(NamedTuple):
    spelling_key: int
    project: str
    question: str
    label: str
    control_label: str
    n_usable: int


class MeaningRow(NamedTuple):
    """A set has no key yet, since only SQL sees them all. stg_aq__sets numbers them by their texts."""

    spelling_key: int
    question_key: int
    set_aside_as: str | None
    label_key: int | None
    control_key: int | None
    label: str | None = None
    match_text: str | None = None
    control_label: str | None = None
    control_match_text: str | None = None


class LabelRow(NamedTuple):
    question_key: int
    label_key: int | None
    label: str
    match_text: str
    position: float
    is_declared: bool
    is_in_set: bool


class Member(NamedTuple):
    """A label in a set, where the set is no more than its labels."""

    question_key: int
    match_text: str
    label_key: int


# By project and question.
Named = Mapping[tuple[str, str], Question]
# By question key: its labels' uses, and the uses of each text that has a mark that cannot be read.
Uses = dict[tuple[int, str], Counts]
LABELS, FLAWED = "labels", "flawed"


def read_vocabulary(engine: Engine, settings: Settings, spellings: Table, calendar: Table) -> Table:
    questions = questions_of(engine, calendar)
    named = {(each.project, each.question): each for each in questions}
    declared = engine.records(spellings, optional.LabelRow, source="declared")
    given = engine.select(spellings, Spelling._fields, is_given=True)
    blocks = engine.split([given], partial(records, record=Spelling), "spelling_key")
    uses: Uses = blocks.total(partial(_uses, named=named, settings=settings), {}, _merged)

    vocabularies: dict[int, Vocabulary] = {}
    found: list[LabelRow] = []
    tallies: list[Tally] = []
    problems = list(optional.unmatched_labels(questions, declared))
    for question in questions:
        key, kind, asked = question.question_key, KINDS[question.kind], settings.asked(question.question)
        own, counts = [row for row in declared if row.is_for(question)], uses.get((key, LABELS), Counter())
        classes, missing = optional.declared_labels(own), settings.missing_labels
        vocabularies[key] = vocabulary = Vocabulary.of(kind, asked, counts, classes, missing, len(found) + 1)
        found += [
            LabelRow(
                key, each.label_key, each.label, each.match_text, each.position, each.is_declared, kind.is_set
            )
            for each in vocabulary.labels
        ]
        used = vocabulary.uses(counts)
        checks = optional.scale_problems(question, own), labels.not_a_tick(question, used)
        problems += [
            each.of(question) for check in (*checks, kind.check(question, used, asked)) for each in check
        ]
        tallies += _tallies(key, vocabulary, used, uses.get((key, FLAWED), Counter()))

    meanings = blocks.map(partial(_meanings, named=named, vocabularies=vocabularies))
    return engine.write(
        Part(
            "meanings",
            meanings,
            schema_of(MeaningRow) | dict.fromkeys(["label_key", "control_key"], "integer"),
        ),
        Part("labels", frame(found, LabelRow), schema_of(LabelRow) | {"label_key": "integer"}),
        Part(
            "members",
            blocks.map(partial(_members, named=named, vocabularies=vocabularies)),
            schema_of(Member),
        ),
        Part.of("problems", problems, Problem),
        Part.of("tallies", tallies, Tally),
    )


def _uses(spellings: Sequence[Spelling], named: Named, settings: Settings) -> Uses:
    texts: defaultdict[Question | None, Counts] = defaultdict(Counter)
    for row in spellings:
        own = texts[named.get((row.project, row.question))]
        own[row.label, False] += row.n_usable
        own[row.control_label, True] += row.n_usable
    found: Uses = defaultdict(Counter)
    for question, own in texts.items():
        # A row that names no question is refused by a later check.
        if question:
            kind, asked = KINDS[question.kind], settings.asked(question.question)
            for (text, is_control), n in own.items():
                for mark in marks_of(kind, asked, text, is_control):
                    if mark.label is None:
                        found[question.question_key, FLAWED][text, is_control] = n
                    else:
                        found[question.question_key, LABELS][mark.label, is_control] += n * mark.is_use
    return dict(found)


def _merged(one: Uses, other: Uses) -> Uses:
    """Adding counters would drop the texts that are used 0 times."""
    found = {key: counts.copy() for key, counts in one.items()}
    for key, counts in other.items():
        found.setdefault(key, Counter()).update(counts)
    return found


def _tallies(key: int, vocabulary: Vocabulary, uses: Sequence[Use], flawed: Counts) -> Iterator[Tally]:
    """What the checks need of the texts, beside what SQL counts of the rows."""
    refused: Counter[str] = Counter()
    for use in uses:
        if use.match.set_aside_as == UNDECLARED:
            refused[use.match.label] += use.n
    yield from (Tally("refused_label", n, name=label, question_key=key) for label, n in refused.items())
    # An answer that is set aside whole is counted by its outcome.
    n_unreadable = sum(
        sum(match is None for _, match in vocabulary.members(text)) * (1 if is_control or not n else n)
        for (text, is_control), n in flawed.items()
        if is_control or not n or not vocabulary.answer(text).set_aside_as
    )
    yield Tally("unreadable_marks", n_unreadable, question_key=key)


def _meanings(
    spellings: Sequence[Spelling], named: Named, vocabularies: Mapping[int, Vocabulary]
) -> pd.DataFrame:
    def texts(answer: Match | None) -> tuple[str | None, str | None]:
        is_set = answer and not answer.set_aside_as and not answer.label_key
        return (answer.label, answer.match_text) if answer and is_set else (None, None)

    found = []
    for row in spellings:
        if question := named.get((row.project, row.question)):
            given, control, set_aside_as = vocabularies[question.question_key].meaning(
                row.label, row.control_label
            )
            keys = row.spelling_key, question.question_key, set_aside_as, given.label_key
            found.append(
                MeaningRow(*keys, control.label_key if control else None, *texts(given), *texts(control))
            )
    return frame(found, MeaningRow)


def _members(
    spellings: Sequence[Spelling], named: Named, vocabularies: Mapping[int, Vocabulary]
) -> pd.DataFrame:
    found = set()
    for row in spellings:
        if (question := named.get((row.project, row.question))) and KINDS[question.kind].is_set_of_labels:
            vocabulary = vocabularies[question.question_key]
            for text in (row.label, row.control_label):
                keys = (match.label_key for _, match in vocabulary.members(text) if match and match.label_key)
                found |= {
                    Member(question.question_key, vocabulary.answer(text).match_text, key) for key in keys
                }
    return frame(found, Member)
