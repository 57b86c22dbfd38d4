"""A text's words, as they are compared and as they were written.

In a script without spaces, such as Chinese, Japanese or Thai, each character is a word.
"""

import re
import unicodedata
from itertools import pairwise

APOSTROPHES = "'\u2019\u02bc"
UNSPACED = re.compile("CJK|IDEOGRAPH|HIRAGANA|KATAKANA|THAI|LAO |KHMER|MYANMAR|TIBETAN")
# Of a text's shape, which has a `w` for a letter, an `m` for a mark on one, and an `s` for one that stands
# alone.
WORD = re.compile("sm*|[wm]+")
ASCII_WORD = re.compile("[a-z0-9']+")
PLAIN_APOSTROPHES = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if unicodedata.category(letter)[0] == "M":
            self[code] = "m"
        elif letter.isalnum() or letter in APOSTROPHES:
            self[code] = "s" if UNSPACED.match(unicodedata.name(letter, "")) else "w"
        else:
            self[code] = " "
        return self[code]


SHAPES = _Shapes()


def plain(text: str) -> tuple[list[str], str]:
    """The words after case folding, and the text in which characters are compared.

    >>> plain("Don\u2019t stop_me, STRAßE!"), plain("你好, ok")
    ((["don't", 'stop', 'me', 'strasse'], "don't stop me strasse"), (['你', '好', 'ok'], '你好 ok'))
    """
    if text.isascii():
        words = ASCII_WORD.findall(text.lower())
        return words, " ".join(words)
    text = text.translate(PLAIN_APOSTROPHES)
    shape = text.translate(SHAPES)
    places = [found.span() for found in WORD.finditer(shape)]
    words = [text[start:end].casefold() for start, end in places]
    gaps = [
        "",
        *(
            " " * (before[1] < after[0] and shape[before[0]] + shape[after[0]] != "ss")
            for before, after in pairwise(places)
        ),
    ]
    return words, "".join(gap + word for gap, word in zip(gaps, words, strict=False))


def pieces(text: str) -> list[str]:
    """Each word as written, with what follows it. Pieces of several texts can be joined.

    >>> pieces("(Well-known) words.")
    ['(Well-', 'known) ', 'words. ']
    """
    shape = text.translate(SHAPES)
    starts = [found.start() for found in WORD.finditer(shape)]
    text += " " * (shape.rstrip(" m")[-1:] != "s")
    return [text[start:end] for start, end in pairwise([0, *starts[1:], len(text)])][: len(starts)]
