"""The kind `text`: an answer is a transcript or another short text, and is scored by its edits.

words.py  a text's words, as they are compared and as they were written
texts.py  texts on a shelf, and the edits between two
best.py   the best text of a task, word by word
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ... import limits
from ...checks.problem import ERROR, Problem, Tallies
from ...figures import Evidence, Figures, Finding, Label, Peers, Question
from ...settings import Asked
from ...stats.arrays import Floats
from ...vocabulary.marks import Mark, Match
from ...vocabulary.text import NOTHING, normalised, tidy
from ...words import percent
from ..graded.chain import Troubles, commonest_error, troubles
from ..graded.model import AGREEMENT
from ..graded.paired import PairedKind, PairedModel, Sums
from ..kind import OF_DISTANCES, Likeness, Words
from .texts import TERMS, Texts
from .words import plain

TOO_LONG = "too long"
TROUBLES = Troubles(
    "Workers often write different words for the same task.",
    "Say how to write numbers, fillers and unclear words, and check the sound.",
    "The texts for controls often differ from theirs.",
    "Experts often write other words than the best texts have.",
)
ERRORS = {
    "dropped_rate": ("a dropped word", "Have workers listen to the end, and write every word."),
    "added_rate": ("an added word", "Say whether fillers, repeats and notes belong in the text."),
    "changed_rate": (
        "a changed word",
        "Give workers a list of names and terms, and one way to write numbers.",
    ),
}


class TextModel(PairedModel):
    names, score = TERMS, "word_error_rate"

    def metrics(self, source: str, sums: Sums, imagined: Floats) -> dict[str, Floats]:
        hit, miss, *_ = imagined
        size = "size" if source == AGREEMENT else "reference"
        words, letters = (np.where(sums[name] > 0, sums[name], np.nan) for name in (size, f"letter_{size}"))
        counts = {"word_error_rate": "errors"} | (
            {} if source == AGREEMENT else {name: name[:-5] for name in ERRORS}
        )
        rates = {name: (sums[term] + miss) / (words + hit + miss) for name, term in counts.items()}
        return rates | {
            "character_error_rate": (sums["letter_errors"] * words / letters + miss) / (words + hit + miss)
        }


class Text(PairedKind):
    name = "text"
    errors = ERRORS
    blanks = ("answer", "missing")
    has_classes = False
    # Half of the words wrong is no use to anyone.
    likeness = Likeness(0.5, 0.9)
    words = Words(match="are within a word of", team_answer="the best text")
    tolerance = OF_DISTANCES._replace(
        behind_gap=limits.BEHIND_ACCURACY_GAP, sound_gap=limits.SOUND_ACCURACY_GAP
    )
    model = TextModel(near=1)

    def parse(self, text: str, asked: Asked) -> list[Mark]:
        """A text has no labels, unless it is a mark for no answer."""
        if len(text) > limits.MAX_WORDS and (
            len(text) > limits.MAX_LETTERS or len(plain(text)[0]) > limits.MAX_WORDS
        ):
            return [Mark(None, flaw=TOO_LONG)]
        is_short = len(text) <= 2 * max(map(len, [NOTHING, *asked.missing])) or not tidy(text)
        return (
            [Mark(text, is_use=False)]
            if is_short and normalised(text) in ("", NOTHING, *asked.missing)
            else []
        )

    def gather(self, text: str, marks: Sequence[tuple[Mark, Match | None]], asked: Asked) -> Match:
        for _, match in marks:
            return Match(NOTHING, NOTHING, set_aside_as=match.set_aside_as if match else "bad_text")
        return Match(text := tidy(text), text)

    def check_counts(self, question: Question, tallies: Tallies) -> Iterator[Problem]:
        if tallies.all("flaw"):
            yield Problem(
                "text_too_long",
                ERROR,
                f"{question.subject} has a text of over {limits.MAX_WORDS:,} words or "
                f"{limits.MAX_LETTERS:,} characters, "
                "which are the limits. Make a task of each part of it.",
            )

    def labels_in(self, text: str, keys: Mapping[str, int]) -> list[int]:
        return []

    def shelf_of(self, texts: Sequence[str], labels: Mapping[str, Label], asked: Asked) -> Texts:
        return Texts.of(texts)

    def explain(self, worker: Evidence, peers: Peers, action: str) -> str:
        own = [percent(getattr(worker, name)) for name in ERRORS]
        usual = (
            f" The median worker gets {percent(1 - peers.informedness)} wrong in all."
            if peers.informedness >= 0
            else ""
        )
        return f"They drop {own[0]} of the words, add {own[1]} and change {own[2]}.{usual}"

    def findings(self, figures: Figures) -> Iterator[Finding]:
        is_unstable = (
            figures.metric("reannotation_vs_original", "word_error_rate").ci_low
            > limits.UNSTABLE_WORD_ERROR_RATE
        )
        yield from troubles(figures, TROUBLES, is_unstable)
        for words in commonest_error(figures, ERRORS, "words"):
            yield Finding("text_errors", *words)
