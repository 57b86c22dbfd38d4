"""Text files in any common encoding and line ending, as the plain UTF-8 that DuckDB reads."""

import codecs
import gzip
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .sheet import ReadError

CHUNK_BYTES = 1 << 22


def plain_utf8(path: Path, scratch: Path) -> Path:
    """The file itself when it is plain already, else a converted copy."""
    encoding = _encoding(path)
    if encoding == "utf-8" and path.suffix != ".gz" and not any(b"\r" in chunk for chunk in _chunks(path)):
        return path
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", dir=scratch, delete=False) as copy:
        pending = ""
        try:
            for text in codecs.iterdecode(_chunks(path), encoding):
                # A line ending may straddle two chunks.
                text = pending + text
                body = text.rstrip("\r")
                pending = text[len(body) :]
                copy.write(re.sub("\r+\n|\r", "\n", body))
        except UnicodeError as error:
            raise ReadError("is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.") from error
        copy.write("\n" if pending else "")
    return Path(copy.name)


def _chunks(path: Path) -> Iterator[bytes]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def _encoding(path: Path) -> str:
    start = next(_chunks(path), b"")[:4096]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    # One or two NULs are padding that an export left behind.
    if start[:256].count(0) > 2:
        even, odd = start[::2].count(0), start[1::2].count(0)
        if min(even, odd) * 10 > max(even, odd):
            raise ReadError("is not a text file. Save it as CSV, JSON Lines, Parquet or xlsx.")
        return "utf-16-le" if odd > even else "utf-16-be"
    has_utf8_letters = False
    try:
        for text in codecs.iterdecode(_chunks(path), "utf-8"):
            has_utf8_letters = has_utf8_letters or not text.isascii()
    except UnicodeDecodeError as error:
        # Reading damaged UTF-8 as Windows-1252 would split each accented label into two classes.
        if has_utf8_letters or not error.object.decode("utf-8", "ignore").isascii():
            raise ReadError(
                "mixes UTF-8 with another encoding, or is cut short. Save it as UTF-8."
            ) from error
        return "cp1252"
    return "utf-8"
