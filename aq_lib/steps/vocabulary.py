"""The step that reads each distinct answer. Sets grow with the votes, so the texts pass through in blocks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import nan
from typing import NamedTuple

import pandas as pd

from ..checks import labels, optional, shapes
from ..checks.problem import DOUBT, Problem, Tally
from ..engines import Engine, Part, Table
from ..figures import Question
from ..kinds import KINDS
from ..records import frame, grouped, records, schema_of
from ..settings import Settings
from ..vocabulary.marks import FOREIGN, UNDECLARED, Match, Use
from ..vocabulary.matches import Counts, Vocabulary, marks_of
from ..vocabulary.sources import ACCEPTED, CONTROL, EXPERT, PEOPLE, problem_of
from .tables import questions_of


class Spelling(NamedTuple):
    spelling_key: int
    project: str
    question: str
    label: str
    control_label: str
    n_usable: int
    giver: str = PEOPLE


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
    # Of a set whose marks have a place: how far they reach.
    extent: float = nan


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
# By question key and source: the uses of its labels. FLAWED counts each text that has a mark that cannot be
# read, and SETS people's whole answers.
Uses = dict[tuple[int, str], Counts]
FLAWED, SETS = "flawed", "sets"


class Reading(NamedTuple):
    vocabulary: Vocabulary
    # The sources whose answers are set aside, since they are in other words than people's.
    foreign: frozenset[str]


def read_vocabulary(engine: Engine, settings: Settings, spellings: Table, calendar: Table) -> Table:
    questions = questions_of(engine, calendar)
    named = {(each.project, each.question): each for each in questions}
    declared = engine.records(spellings, optional.LabelRow, source="declared")
    given = engine.select(spellings, Spelling._fields, is_given=True)
    blocks = engine.split([given], partial(records, record=Spelling), "spelling_key")
    uses: Uses = blocks.total(partial(count_uses, named=named, settings=settings), {}, _merged)

    readings: dict[int, Reading] = {}
    found: list[LabelRow] = []
    tallies: list[Tally] = []
    problems = list(optional.unmatched_labels(questions, declared))
    by_question = grouped(uses, lambda key: key[0])
    for question in questions:
        key, own = question.question_key, [row for row in declared if row.is_for(question)]
        counts = {source: uses[key, source] for _, source in by_question[key]}
        readings[key], its_problems, its_tallies = read_question(
            question, settings, counts, own, len(found) + 1
        )
        found += [
            LabelRow(
                key,
                each.label_key,
                each.label,
                each.match_text,
                each.position,
                each.is_declared,
                KINDS[question.kind].is_set,
            )
            for each in readings[key].vocabulary.labels
        ]
        problems += [each.of(question) for each in its_problems]
        tallies += its_tallies

    meanings = blocks.map(partial(_meanings, named=named, readings=readings))
    return engine.write(
        Part(
            "meanings",
            meanings,
            schema_of(MeaningRow) | dict.fromkeys(["label_key", "control_key"], "integer"),
        ),
        Part("labels", frame(found, LabelRow), schema_of(LabelRow) | {"label_key": "integer"}),
        Part(
            "members",
            blocks.map(partial(_members, named=named, readings=readings)),
            schema_of(Member),
        ),
        Part.of("problems", problems, Problem),
        Part.of("tallies", tallies, Tally),
    )


def read_question(
    question: Question,
    settings: Settings,
    counts: Mapping[str, Counts],
    declared: Sequence[optional.LabelRow] = (),
    first_key: int = 1,
) -> tuple[Reading, list[Problem], list[Tally]]:
    kind, asked = KINDS[question.kind], settings.asked(question.question)
    sources = {source: own for source, own in counts.items() if source not in (FLAWED, SETS)}

    def vocabulary_of(names: Iterable[str]) -> tuple[Vocabulary, Counts]:
        total: Counts = Counter()
        for name in names:
            # Experts do not decide how a label is shown, nor count in any share of the answers.
            total.update(dict.fromkeys(sources[name], 0) if name == EXPERT else sources[name])
        classes = optional.declared_labels(declared)
        return Vocabulary.of(kind, asked, total, classes, settings.missing_labels, first_key), total

    vocabulary, total = vocabulary_of(sources)
    keyed = {
        name: [use for use in vocabulary.uses(own) if use.match.label_key] for name, own in sources.items()
    }
    problems, foreign = [], set()
    for name in sorted(sources.keys() - {PEOPLE, ACCEPTED}):
        if found := kind.mismatch(keyed.get(PEOPLE, []), keyed[name], name not in (EXPERT, CONTROL), asked):
            if found.is_apart and problem_of(name, found).code not in settings.accept_warnings:
                foreign |= {name, ACCEPTED} if name == CONTROL else {name}
            problems.append(problem_of(name, found._replace(is_apart=name in foreign)))
    if foreign:
        vocabulary, total = vocabulary_of(sources.keys() - foreign)
    used = vocabulary.uses(total)
    # A question has one row for each code.
    problems = [
        min(alike, key=lambda each: (each.severity != DOUBT, -each.n_rows))
        for alike in grouped(problems, lambda each: each.code).values()
    ]
    problems += [*optional.scale_problems(question, declared), *labels.not_a_tick(question, used)]
    problems += kind.check(question, used, asked)
    ticked: Counter[frozenset[str]] = Counter()
    for (text, _), n in counts.get(SETS, {}).items():
        ticked[
            frozenset(match.match_text for _, match in vocabulary.members(text) if match and match.label_key)
        ] += n
    del ticked[frozenset()]
    problems += shapes.fixed_ticks(ticked)
    tallies = _tallies(question.question_key, vocabulary, used, counts.get(FLAWED, Counter()))
    return Reading(vocabulary, frozenset(foreign)), problems, list(tallies)


def count_uses(spellings: Sequence[Spelling], named: Named, settings: Settings) -> Uses:
    texts: defaultdict[tuple[Question | None, str], Counts] = defaultdict(Counter)
    for row in spellings:
        question = named.get((row.project, row.question))
        texts[question, row.giver][row.label, False] += row.n_usable
        is_list = question and not KINDS[question.kind].is_set and "\n" in row.control_label
        texts[question, ACCEPTED if is_list else CONTROL][row.control_label, True] += row.n_usable
    found: Uses = defaultdict(Counter)
    for (question, source), own in texts.items():
        # A row that names no question is refused by a later check.
        if question:
            key, kind, asked = question.question_key, KINDS[question.kind], settings.asked(question.question)
            for (text, is_control), n in own.items():
                marks = marks_of(kind, asked, text, is_control)
                for mark in marks:
                    if mark.label is not None:
                        found[key, source][mark.label, is_control] += n * mark.is_use
                if any(mark.label is None for mark in marks):
                    found[key, FLAWED][text, is_control or source == EXPERT] += n
                if kind.is_set_of_labels and source == PEOPLE and n:
                    found[key, SETS][text, False] += n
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
    flaws: Counter[str] = Counter()
    n_unreadable = 0
    for (text, is_reference), n in flawed.items():
        bad = [
            mark.flaw
            for mark in marks_of(vocabulary.kind, vocabulary.asked, text, False)
            if mark.label is None
        ]
        flaws.update(bad)
        # An answer that is set aside whole is counted by its outcome.
        n_unreadable += (
            len(bad) * min(n, 1) if is_reference else len(bad) * n * _is_partly_sound(vocabulary, text)
        )
    yield Tally("labels", len(vocabulary.labels), question_key=key)
    yield Tally("unreadable_marks", n_unreadable, question_key=key)
    yield from (Tally("flaw", n, name=flaw, question_key=key) for flaw, n in flaws.items())


def _is_partly_sound(vocabulary: Vocabulary, text: str) -> bool:
    return any(mark.place for mark in marks_of(vocabulary.kind, vocabulary.asked, text, False))


def _is_foreign(row: Spelling, reading: Reading) -> bool:
    return row.giver in reading.foreign or (CONTROL in reading.foreign and bool(row.control_label))


def _meanings(spellings: Sequence[Spelling], named: Named, readings: Mapping[int, Reading]) -> pd.DataFrame:
    def texts(answer: Match | None) -> tuple[str | None, str | None]:
        is_set = answer and not answer.set_aside_as and not answer.label_key
        return (answer.label, answer.match_text) if answer and is_set else (None, None)

    found = []
    for row in spellings:
        if question := named.get((row.project, row.question)):
            reading = readings[question.question_key]
            if _is_foreign(row, reading):
                found.append(MeaningRow(row.spelling_key, question.question_key, FOREIGN, None, None))
                continue
            given, control, set_aside_as = reading.vocabulary.meaning(row.label, row.control_label)
            keys = row.spelling_key, question.question_key, set_aside_as, given.label_key
            found.append(
                MeaningRow(
                    *keys,
                    control.label_key if control else None,
                    *texts(given),
                    *texts(control),
                    given.position,
                )
            )
    return frame(found, MeaningRow)


def _members(spellings: Sequence[Spelling], named: Named, readings: Mapping[int, Reading]) -> pd.DataFrame:
    found = set()
    for row in spellings:
        if (question := named.get((row.project, row.question))) and KINDS[question.kind].is_set_of_labels:
            reading = readings[question.question_key]
            vocabulary = reading.vocabulary
            for text in () if _is_foreign(row, reading) else (row.label, row.control_label):
                keys = (match.label_key for _, match in vocabulary.members(text) if match and match.label_key)
                found |= {
                    Member(question.question_key, vocabulary.answer(text).match_text, key) for key in keys
                }
    return frame(found, Member)
