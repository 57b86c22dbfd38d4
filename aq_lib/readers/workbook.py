"""Excel workbooks: the sheet that looks most like data, and any others with the same header."""

import datetime
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from .rows import sheet_of_rows
from .sheet import SAMPLE_ROWS, ReadError, Sheet, Source, find_header, folded

MAX_UNPACKED_BYTES = 1 << 30


def read_workbook(source: Source) -> Sheet:
    try:
        import openpyxl  # type: ignore[import-untyped, unused-ignore]
    except ImportError as error:
        raise ReadError("is a workbook. Run `pip install openpyxl`, or save it as CSV.") from error
    try:
        with source.path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise ReadError("unpacks to more than the limit of 1 GiB. Save it as CSV.")
            return _read_sheets(
                source, openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            )
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise ReadError("is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.") from error


def _read_sheets(source: Source, sheets: list[Any]) -> Sheet:
    found = []
    for sheet in sheets:
        # The size that a sheet states is often wrong.
        sheet.reset_dimensions()
        start = list(itertools.islice(_rows(sheet), SAMPLE_ROWS))
        if start and sheet.sheet_state == "visible":
            index, score = find_header(start, source.header_words)
            found.append((score, start[index], index, sheet))
    if not found:
        raise ReadError("is empty.")
    best_score, header, *_ = max(found, key=lambda option: option[0])

    parts = []
    for score, names, index, sheet in found:
        if [*map(folded, names)] == [*map(folded, header)]:
            parts.append(itertools.islice(_rows(sheet), index + 1, None))
        elif score[0] == best_score[0] > 1:
            raise ReadError(
                f'has data with other columns on sheet "{sheet.title}". Save each sheet as a file.'
            )
    return sheet_of_rows(source, header, (row[: len(header)] for row in itertools.chain(*parts)))


def _rows(sheet: Any) -> Iterator[list[str]]:
    for cells in sheet.iter_rows():
        row = [_text(cell) for cell in cells]
        while row and not row[-1].strip():
            row.pop()
        if row:
            yield row


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        return str(value.total_seconds())
    if isinstance(value, int | float) and value == int(value):
        # A format of zeros is how a sheet shows an id such as 007.
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return str(value)
