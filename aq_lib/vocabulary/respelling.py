"""Written answers that stand for other ones: by the key `answers`, or as another spelling of a number."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from ..records import grouped
from .text import NUMBER, normalised

# YAML reads all of these as true or false.
TRUTHS = {True: ("true", "yes", "on"), False: ("false", "no", "off")}
# The tenth part of a section.
TENTH = re.compile("([0-9]+[.]1)0")
PADDED = re.compile("0[0-9]+")


def value_of(text: str) -> Decimal | str:
    """
    >>> value_of("+1,50") == value_of("1.5"), value_of("Yes")
    (True, 'yes')
    """
    plain = normalised(text)
    # A long exponent is part of a code.
    return Decimal(plain) if NUMBER.fullmatch(plain) and not re.search("e.{4}", plain) else plain


def translated(texts: Collection[str], answers: Mapping[str, Any]) -> dict[str, str]:
    """
    >>> translated(["1.0", "0", "Yes", "-"], {"1": True, "0": False, "-": None})
    {'1.0': 'Yes', '0': 'false', '-': ''}
    """

    def spelt(meaning: Any) -> str:
        if isinstance(meaning, bool):
            return min(
                (text for text in texts if normalised(text) in TRUTHS[meaning]), default=TRUTHS[meaning][0]
            )
        return "" if meaning is None else str(meaning)

    meanings = {value_of(str(written)): spelt(meaning) for written, meaning in answers.items()}
    return {text: meanings[value] for text in texts if meanings and (value := value_of(text)) in meanings}


def equal_numbers(uses: Mapping[str, int], declared: Collection[str], has_codes: bool) -> dict[str, str]:
    """Each spelling of a number to the declared one, or else the commonest. Two declared ones stay apart.

    Among classes, 007 is a code, and so is 1.10 that follows 1.9.

    >>> equal_numbers({"4": 2, "+4": 1, "1.1": 2, "1.9": 1, "1.10": 1, "04": 1}, [], has_codes=True)
    {'+4': '4'}
    """
    texts = {*uses, *declared}
    tenths = {text for text in texts if (found := TENTH.fullmatch(text)) and f"{found[1][:-1]}9" in texts}
    codes = tenths | set(filter(PADDED.fullmatch, texts)) if has_codes else set()
    changes: dict[str, str] = {}
    for value, alike in grouped(sorted(texts - codes), value_of).items():
        named = [text for text in alike if text in declared]
        if isinstance(value, Decimal) and len(named) < 2:
            usual = min(named or alike, key=lambda text: (-uses.get(text, 0), len(text), text))
            changes |= {text: usual for text in alike if normalised(text) != normalised(usual)}
    return changes
