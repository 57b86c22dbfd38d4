"""What the platforms' readers share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import blake2b
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from ...vocabulary.text import NOT_ASKED, NOTHING, NUMBER, trimmed_span

Record = dict[str, Any]
# Each question's value, and its kind where the export tells it.
Found = dict[str, tuple[Any, str | None]]
# Columns that a reader adds: which questions a row was asked, a digest of its task's content, and a score
# that stands for a name.
FORM, CONTENT, SCORE = "aq.form", "aq.content", "aq.score"
SETS = ("multi_select", "spans", "boxes")


class Number(str):
    """A JSON number as it was written, so that a long id loses no digit."""


class Rewrite(NamedTuple):
    """What is known only once all files are read: a column's new value, by the values of other columns."""

    column: str
    by: tuple[str, ...]
    values: Mapping[Any, str]
    is_for_blanks: bool = False


@dataclass
class Shared:
    """What all files of an input have in common."""

    # The values of `blank` that aq_questions sets.
    blanks: Collection[str] = ()
    task_ids: dict[Any, Any] = field(default_factory=dict)
    # The task and worker of each answer that stands in a file itself, and not only within a review.
    originals: set[tuple[str, str]] = field(default_factory=set)
    # By task: the times of its reviews.
    reviews: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # For checks/exports.py, by their facts.
    counts: Counter[str] = field(default_factory=Counter)


@dataclass
class Export:
    """What a platform's reader has learned so far.

    `questions` gives each question that people answered its `column`, or none where rows name their question,
    and its `kind` where the export tells it. `text` and `other` are kinds that are left out.
    """

    shared: Shared = field(default_factory=Shared)
    file: Path = field(default_factory=Path)
    questions: dict[str, Record] = field(default_factory=dict)
    # Parts of the file that are no question, and are not read. A name that only models answer is one.
    parts: set[str] = field(default_factory=set)
    # By file: each task id's content, and the questions.
    contents: defaultdict[Path, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    asked_by_file: defaultdict[Path, set[str]] = field(default_factory=lambda: defaultdict(set))
    # A context, such as a project or a chosen option, brings questions. A form is a row's contexts.
    asked_in: defaultdict[Hashable, set[str]] = field(default_factory=lambda: defaultdict(set))
    forms: dict[tuple[Hashable, ...], str] = field(default_factory=dict)
    # Rows with no answer at all, by their form and file.
    silent: Counter[tuple[str, Path]] = field(default_factory=Counter)
    # Questions with several options in some answer.
    several: set[str] = field(default_factory=set)
    # By question and score: the names given with it. None stands for a score without one.
    score_names: defaultdict[tuple[str, str], set[str | None]] = field(
        default_factory=lambda: defaultdict(set)
    )
    # Records whose answers have no status, by their file, their own status and their number of answers.
    sizes: Counter[tuple[Path, Any, int]] = field(default_factory=Counter)
    # By question: its first two different lists of options, and one more if any holds other options.
    orders: defaultdict[str, set[tuple[str, ...]]] = field(default_factory=lambda: defaultdict(set))
    _plain_keys: set[str] = field(default_factory=set)

    @property
    def left_out(self) -> set[str]:
        return self.parts - self.questions.keys()

    def declare(self, name: str, column: str | None, kind: str | None, is_main: bool = True) -> None:
        known = self.questions.get(name)
        if known is None:
            self.questions[name] = {"column": column, "kind": kind, "is_main": is_main}
        elif not known["kind"]:
            known["kind"] = kind

    def answers(self, found: Found, is_model: bool = False, prefix: str = "answer.") -> Record:
        """Each question's value and kind as columns. A model's answers make no question of their own."""
        if is_model:
            self.parts.update(found)
        else:
            for name, (_, kind) in found.items():
                self.declare(name, prefix + name, kind)
        return {
            prefix + name: NOTHING if is_model and value == [] else value
            for name, (value, _) in found.items()
        }

    def note_order(self, name: str, options: Sequence[Any]) -> None:
        known, order = self.orders[name], tuple(map(str, options))
        if len(known) < 2 or (len(known) == 2 and set(order) != set(min(known))):
            known.add(order)

    def form(self, *contexts: Hashable) -> str:
        return self.forms.setdefault(contexts, str(len(self.forms)))

    def content(self, task_id: Any, shown: Record, questions: Iterable[str]) -> str:
        """Notes what a task shows, and gives its digest. A link's query may be a signature that expires."""
        plain = [
            value.partition("?")[0] if isinstance(value, str) and "Signature=" in value else value
            for _, value in sorted(shown.items())
        ]
        digest = blake2b(repr(plain).encode(errors="replace"), digest_size=10).hexdigest()
        self.contents[self.file][str(task_id)] = digest
        self.asked_by_file[self.file].update(questions)
        return digest

    def scored(self, question: str, name: Any, score: Any) -> Record:
        """The label of a row that has a name, a score or both. A row with neither was skipped."""
        self.parts.add(question)
        plain = str(float(score)) if isinstance(score, bool) or NUMBER.fullmatch(str(score)) else None
        if plain:
            self.score_names[question, plain].add(name)
        if name is None and score in (None, ""):
            return {"label": NOT_ASKED, "status": "skipped"}
        return {"label": score, SCORE: plain} if name is None else {"label": name}

    def name_the_rest(self, part: Record, known: Collection[str]) -> None:
        """Leaves out by name each list or object of this part that the reader does not know."""
        for key in part.keys() - self._plain_keys:
            value = part[key]
            if key in known or isinstance(value, str | bool):
                self._plain_keys.add(key)
            elif value:
                self.parts.add(key)


def span(start: Any, end: Any, label: Any, *, piece: Any = None, within: Any = None) -> list[Any]:
    """Without blanks at its ends, given the `piece` of text that it marks or the text that it is `within`."""
    if str(start).isdecimal() and str(end).isdecimal():
        # In a text with emoji, platforms differ on what an offset counts.
        if isinstance(within, str) and max(within[: int(end)], default="") <= "\uffff":
            piece = within[int(start) : int(end)]
        if isinstance(piece, str) and piece != piece.strip():
            start, end = (Number(each) for each in trimmed_span(int(start), int(end), piece))
    return [start, end, label]


def file_workers(export: Export) -> Iterator[Rewrite]:
    """Where a file is a worker, they are named by its name or, if names recur, by the folders that differ."""
    files = [file.with_suffix("") for file in export.asked_by_file]
    shared = (
        set.intersection(*(set(file.parts) for file in files))
        if len({file.name for file in files}) < len(files)
        else None
    )
    names = (
        file.name if shared is None else "/".join(part for part in file.parts if part not in shared)
        for file in files
    )
    yield Rewrite(
        "worker_id",
        ("worker_id",),
        {(str(file),): name or file.name for file, name in zip(export.asked_by_file, names, strict=True)},
    )


def moment(written: Any) -> float:
    """An ISO time in seconds. One that is missing or unreadable comes first.

    >>> moment("2026-03-02T12:00:00+05:00") < moment("2026-03-02T10:00:00Z") == moment("2026-03-02 10:00")
    True
    """
    try:
        time = datetime.fromisoformat(str(written))
    except ValueError:
        return -inf
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def newest_last(events: Sequence[Record], time: str) -> list[Record]:
    """Platforms list reviews in either order."""
    return sorted(events, key=lambda each: (moment(each.get(time)), str(each.get("id", "")).zfill(40)))


def objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def at(value: Any, *keys: str) -> Any:
    """None where the path ends early."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
