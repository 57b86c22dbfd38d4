"""Texts on a shelf. Each is also a string with one character for each word, which rapidfuzz compares."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...optional import library
from ...people.seen import Marks, pairs_in
from ...stats.arrays import Floats, Ints, Runs, order_of
from ...vocabulary.text import NOTHING
from ..graded.model import NO_LABEL, Terms
from ..graded.shelf import COMMON, Voted
from .best import best_text
from .words import plain

TERMS = [*COMMON, "dropped", "added", "changed", "letter_errors", "letter_size", "letter_reference"]
# In place of a label.
WORD = -1
# Of the usual worker's error rate: the chance that all get a word wrong in the same way.
SHARED_ERROR = 0.1
USUAL_RATE = 0.2


def _distances(metric: str, one: NDArray[Any], other: NDArray[Any]) -> Floats:
    scorer = getattr(library("rapidfuzz.distance", "text"), metric).distance
    return np.asarray(library("rapidfuzz.process", "text").cpdist(one, other, scorer=scorer), float)


def _lengths(texts: NDArray[Any]) -> Floats:
    return np.fromiter(map(len, texts), float, len(texts))


class _Codes(dict[str, str]):
    def __missing__(self, word: str) -> str:
        # Past a million words, two in a million share a code.
        self[word] = chr(len(self) % sys.maxunicode)
        return self[word]


@dataclass(frozen=True)
class Texts:
    raw: NDArray[Any]
    coded: NDArray[Any]
    letters: NDArray[Any]
    codes: _Codes

    @classmethod
    def of(cls, texts: Sequence[str], codes: _Codes | None = None) -> Self:
        codes, coded, letters = _Codes() if codes is None else codes, [], []
        raw = ["" if text == NOTHING else text for text in texts]
        for words, own in map(plain, raw):
            coded.append("".join(map(codes.__getitem__, words)))
            letters.append(own)
        return cls(np.array(raw, object), np.array(coded, object), np.array(letters, object), codes)

    def terms(self, reference: Ints, assigned: Ints) -> Terms:
        words, letters = ((own[reference], own[assigned]) for own in (self.coded, self.letters))
        (due, given), (letters_due, letters_given) = (map(_lengths, each) for each in (words, letters))
        errors = _distances("Levenshtein", *words)
        # Where words cannot be changed, each change is a drop and an addition.
        changed = _distances("Indel", *words) - errors
        dropped = (errors - changed + due - given) / 2
        values = [errors, (due + given) / 2, due, given, dropped, errors - changed - dropped, changed]
        values += [_distances("Levenshtein", *letters), (letters_due + letters_given) / 2, letters_due]
        return Terms(np.arange(len(due)), np.full(len(due), NO_LABEL), np.column_stack(values))

    def marks(self, ids: Ints, tasks: Ints) -> Marks:
        """A text is the bag of its words."""
        coded = self.coded[ids]
        words = np.frombuffer("".join(coded).encode("utf-32-le", "surrogatepass"), np.int32)
        owner = np.arange(len(ids), dtype=np.int32).repeat(_lengths(coded).astype(np.int64))
        words = words[order_of(owner, words)]
        alike = Runs(owner, words)
        nth = np.arange(len(words)) - alike.starts[alike.of_row]
        return Marks(
            owner,
            nth * len(self.codes) + words + 1,
            np.full(len(words), WORD, np.int8),
            np.full(len(words), 0.5**0.5),
        )

    def written(self, ids: Ints) -> list[str]:
        return [text or NOTHING for text in self.raw[ids]]

    def voted(self, ids: Ints, tasks: Runs, rates: Floats | None) -> Voted:
        """The verdict is the text that is nearest to the others."""
        known = np.full(len(ids), USUAL_RATE) if rates is None else np.nan_to_num(rates, nan=USUAL_RATE)
        weights, coded = -np.log(known.clip(max=0.95)), self.coded[ids]
        one, other = np.hstack(
            [np.zeros((2, 0), np.int64), *islice(pairs_in(tasks.of_row), limits.MAX_PAIRED_VOTES - 1)]
        )
        rows, theirs = np.append(one, other), weights[np.append(other, one)]
        gaps = np.bincount(
            rows, theirs * np.tile(_distances("Levenshtein", coded[one], coded[other]), 2), len(ids)
        )
        gaps = gaps / (np.bincount(rows, theirs, len(ids)) + weights)
        central = np.lexsort((-weights, gaps.round(9), tasks.of_row))[tasks.starts]
        if rates is None:
            return Voted(self, ids[central], np.full(len(central), np.nan))
        editops = library("rapidfuzz.distance", "text").Levenshtein.editops
        columns = [each.tolist() for each in (self.raw[ids], coded, weights)]
        found = [
            best_text(*(each[start : start + size] for each in columns), at - start, editops)  # type: ignore[call-arg]
            for start, size, at in zip(
                tasks.starts.tolist(), tasks.sizes.tolist(), central.tolist(), strict=True
            )
        ]
        new = Texts.of([each.written for each in found], _Codes(self.codes))
        # A lone worker's errors are all shared.
        shared = tasks.sum(rates) / tasks.sizes * np.maximum(SHARED_ERROR, 1 / tasks.sizes**2)
        probability = np.array([each.probability for each in found]) * (1 - shared) ** np.maximum(
            _lengths(new.coded), 1
        )
        both = {
            name: np.append(getattr(self, name), getattr(new, name)) for name in ("raw", "coded", "letters")
        }
        return Voted(Texts(**both, codes=new.codes), len(self.raw) + np.arange(len(found)), probability)
