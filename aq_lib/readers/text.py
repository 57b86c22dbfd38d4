"""Text files in any common encoding and line ending, as the plain UTF-8 that DuckDB reads."""

import gzip
import io
import math
import re
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from .sheet import ReadError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
CHUNK_BYTES = 1 << 22


def plain_utf8(path: Path, scratch: Path) -> Path:
    """The file itself when it is plain already, else a converted copy."""
    is_packed = path.suffix == ".gz"
    match = _decoded(gzip.decompress(path.read_bytes()) if is_packed else path.read_bytes())
    if match.encoding == "utf_8" and not (is_packed or match.bom or b"\r" in match.raw):
        return path
    content, copy = io.BytesIO(str(match).encode()), scratch / "text"
    with copy.open("wb") as file:
        # A chunk ends with its line, so that no line ending is split.
        while chunk := content.read(CHUNK_BYTES) + content.readline():
            file.write(re.sub(rb"\r+\n|\r", b"\n", chunk))
    return copy


def _allowed(data: bytes) -> list[str]:
    """Nearly any bytes pass for UTF-16 without a BOM, so it is allowed only where every other byte is NUL."""
    even, odd = (data[start:256:2].count(0) for start in (0, 1))
    is_wide = max(even, odd) > 10 * min(even, odd) + 2 and data[:2] not in (b"\xff\xfe", b"\xfe\xff")
    return ["utf_16_le" if odd > even else "utf_16_be"] if is_wide else ENCODINGS


def _decoded(data: bytes) -> CharsetMatch:
    # Every byte must decode, but only one is judged by its looks. The library prefers what looks like prose,
    # and on more it takes valid UTF-8 such as "Zoë,€" for Windows-1252.
    match = from_bytes(
        data,
        cp_isolation=_allowed(data),
        threshold=math.inf,
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    # One or two NULs are padding that an export left behind.
    if match is None or (not match.bom and str(match).count("\0", 0, 256) > 2):
        raise ReadError(
            "is not text in UTF-8, UTF-16 or Windows-1252, or mixes them."
            " Save it as CSV or JSON Lines in UTF-8, Parquet or xlsx."
        )
    # Reading damaged UTF-8 as Windows-1252 would split each accented label into two classes.
    if match.encoding == "cp1252" and not str(data, "utf-8", "ignore").isascii():
        raise ReadError("mixes UTF-8 with another encoding, or is cut short. Save it as UTF-8.")
    return match
