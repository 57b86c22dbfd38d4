"""One question's labels, and what each written answer stands for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple, Self

from ..kinds.kind import Kind
from ..records import grouped
from ..settings import Asked
from .marks import NO_LABEL, UNASKED, UNDECLARED, Mark, Match, Use
from .respelling import equal_numbers
from .text import NOT_ASKED, NOTHING, normalised, tidy

# How often each text is used as a label, by the text and whether it is in a control label.
Counts = Counter[tuple[str, bool]]


class Declared(NamedTuple):
    label: str
    position: float = nan


class Meaning(NamedTuple):
    """Of a row's label and control label. Of several accepted labels, the one given is the reference."""

    given: Match
    control: Match | None
    set_aside_as: str | None


def marks_of(kind: Kind, asked: Asked, text: str, is_control: bool) -> Sequence[Mark]:
    """A control label that is no set may accept several labels, each on a line."""
    if text == NOT_ASKED:
        return []
    if is_control and not kind.is_set:
        return [Mark(line) for line in text.split("\n")]
    return kind.parse(text, asked)


@dataclass(frozen=True)
class Vocabulary:
    kind: Kind
    asked: Asked
    # By the text as written.
    matches: Mapping[str, Match]
    # Those texts that stand for another.
    respelt: Mapping[str, str]

    @classmethod
    def of(
        cls,
        kind: Kind,
        asked: Asked,
        counts: Counts,
        declared: Sequence[Declared] = (),
        missing: Iterable[str] = (),
        first_key: int = 1,
    ) -> Self:
        """Keys follow the order of the labels, so that no result depends on the order of the rows."""
        classes = grouped(declared, lambda each: normalised(each.label))
        no_answers = {"", *map(normalised, missing)}
        texts = {text for text, _ in counts} | {each.label for each in declared}
        respelt = _respelt(kind, asked, counts, {each.label for each in declared}, no_answers)
        found = {text: _matched(respelt.get(text, text), kind, asked, classes, no_answers) for text in texts}
        shown = _commonest_spellings(found, counts, respelt)
        keyed = sorted({match.match_text for match in found.values() if _has_key(match, kind)})
        keys = {text: key for key, text in enumerate(keyed, first_key)}
        matches = {
            text: match._replace(
                label=match.label if match.is_declared else shown[match.match_text],
                label_key=keys[match.match_text] if _has_key(match, kind) else None,
            )
            for text, match in found.items()
        }
        return cls(kind, asked, matches, respelt)

    @property
    def labels(self) -> list[Match]:
        return list({match.label_key: match for match in self.matches.values() if match.label_key}.values())

    def uses(self, counts: Counts) -> list[Use]:
        """A declared label that nobody gives is used 0 times."""
        unused = {(match.label, False): 0 for match in self.labels if match.is_declared}
        return [
            Use(tidy(self.respelt.get(text, text)), self.matches[text], n, is_control)
            for (text, is_control), n in (unused | counts).items()
        ]

    def members(self, text: str) -> Iterator[tuple[Mark, Match | None]]:
        for mark in marks_of(self.kind, self.asked, text, is_control=False):
            yield mark, None if mark.label is None else self.matches[mark.label]

    def answer(self, text: str) -> Match:
        if text == NOT_ASKED:
            return Match(text, text, set_aside_as=UNASKED)
        return self.kind.gather(text, list(self.members(text)), self.asked)

    def meaning(self, label: str, control_label: str) -> Meaning:
        given = self.answer(label)
        if not control_label:
            return Meaning(given, None, given.set_aside_as)
        lines = [control_label] if self.kind.is_set else control_label.split("\n")
        accepted = list(map(self.answer, lines))
        usable = sorted(
            (each for each in accepted if not each.set_aside_as), key=lambda each: each.match_text
        )
        is_right = not given.set_aside_as and any(each.match_text == given.match_text for each in usable)
        is_refused = any(each.set_aside_as == UNDECLARED for each in accepted)
        control = given if is_right else next(iter(usable), None)
        return Meaning(given, control, given.set_aside_as or (UNDECLARED if is_refused else None))


def _has_key(match: Match, kind: Kind) -> bool:
    return not match.set_aside_as and not (kind.is_set and match.match_text == NOTHING)


def _matched(
    text: str, kind: Kind, asked: Asked, classes: Mapping[str, Sequence[Declared]], no_answers: set[str]
) -> Match:
    spelling, plain = tidy(text), normalised(text)
    alike = classes.get(plain, ())
    # Spellings that differ only in case stay apart when both are declared.
    own = next((each for each in alike if len(alike) == 1 or each.label == spelling), None)
    found = (
        Match(own.label, plain if len(alike) == 1 else spelling, position=own.position, is_declared=True)
        if own
        else Match(spelling, plain)
    )
    if plain in no_answers:
        return found._replace(set_aside_as=NO_LABEL)
    is_blank = plain == NOTHING and (kind.is_set or asked.blank == "answer")
    return kind.match(found, bool(classes) and not own and not is_blank, asked)


def _respelt(
    kind: Kind, asked: Asked, counts: Counts, declared: set[str], no_answers: set[str]
) -> dict[str, str]:
    written = _uses(counts, {})
    first = kind.respell(
        {text: n for text, n in written.items() if normalised(text) not in no_answers}, asked
    )
    uses = {text: n for text, n in _uses(counts, first).items() if normalised(text) not in no_answers}
    second = equal_numbers(uses, declared, kind.has_classes)
    return second | {text: second.get(meant, meant) for text, meant in first.items()}


def _uses(counts: Counts, respelt: Mapping[str, str]) -> Counter[str]:
    uses: Counter[str] = Counter()
    for (text, _), n in counts.items():
        uses[respelt.get(text, text)] += n
    return uses


def _commonest_spellings(
    matches: Mapping[str, Match], counts: Counts, respelt: Mapping[str, str]
) -> dict[str, str]:
    spellings = {text: tidy(respelt.get(text, text)) for text in matches}
    uses = _uses(counts, spellings)
    ordered = sorted(
        (-uses[spellings[text]], spellings[text], match.match_text) for text, match in matches.items()
    )
    return {match_text: spelling for _, spelling, match_text in reversed(ordered)}
