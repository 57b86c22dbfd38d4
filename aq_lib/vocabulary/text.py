"""A label as it is shown, and as it is matched."""

import math
import re
import unicodedata

BLANKS = " \t\n\f\r\x00\u00a0\u200b\u3000\ufeff"
SPACES = re.compile("[ \t\u00a0\u202f\u3000]+")
DECIMAL_COMMA = re.compile("([-+]?[0-9]+),([0-9]{1,2})")
WHOLE_NUMBER = re.compile("([-+]?[0-9]+)[.]0+")
NUMBER = re.compile(r"\s*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?\s*")
# An answer that is empty, where the question takes that for one.
NOTHING = "(none)"
# In place of the answer to a question that was not put.
NOT_ASKED = "(not asked)"


def tidy(text: str) -> str:
    """Composed, and without blanks of any kind around it."""
    if not text.isascii():
        # JSON escapes a letter as two halves, and one half alone cannot be stored.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", text.strip(BLANKS))


def normalised(text: str) -> str:
    """Ties are broken by a hash of this, so folding more letters would change verdicts.

    >>> [normalised(text) for text in (" Grüße  Dich", "ΟΔΟΣ", "İ", "1,50", "2.00", "1,000")]
    ['grüsse dich', 'οδοσ', 'i', '1.50', '2', '1,000']
    """
    folded = SPACES.sub(" ", tidy(text)).replace("İ", "I").lower().replace("ß", "ss").replace("ς", "σ")
    if found := DECIMAL_COMMA.fullmatch(folded):
        folded = f"{found[1]}.{found[2]}"
    return found[1] if (found := WHOLE_NUMBER.fullmatch(folded)) else folded


def number(text: str) -> float:
    """NaN for text that is no finite number. A comma is a decimal point.

    >>> number("1,5"), number("1e400"), number("inf")
    (1.5, nan, nan)
    """
    text = text.replace(",", ".")
    return float(text) if NUMBER.fullmatch(text) and abs(float(text)) < 1e300 else math.nan


def trimmed_span(start: int, end: int, text: str) -> tuple[int, int]:
    """The offsets without the blanks that a selection took along. `text` is what lies between them.

    Offsets of tokens are shorter than their text, and stay. Those of JavaScript count an emoji twice.

    >>> trimmed_span(7, 12, "Roth "), trimmed_span(2, 3, " Roth"), trimmed_span(0, 1, " ")
    ((7, 11), (2, 3), (0, 1))
    """
    if end - start < len(text) or not text.strip():
        return start, end
    return start + len(text) - len(text.lstrip()), end - len(text) + len(text.rstrip())
