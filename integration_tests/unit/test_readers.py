"""The readers give back the cells that were written, or name what is wrong. No dbt is run here."""

import csv
import gzip
import io
import json
import zipfile
from pathlib import Path

import duckdb
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aq_lib.readers import text as text_reader
from aq_lib.readers import workbook
from aq_lib.readers.inputs import read_inputs

HEADER = ["task_id", "worker_id", "label"]
TOP = b"task_id,worker_id,label\n"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)

cells = st.text("ab0é€ ,;|\t\n\"'\\#{[", max_size=6).map(str.strip)
tables = st.lists(
    st.tuples(st.from_regex(r"t[0-9]{1,3}", fullmatch=True), cells, cells), min_size=1, max_size=8
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Reads bytes as a file: its header and rows, or else the message."""
    folder = tmp_path_factory.mktemp("readers")

    def read_bytes(content, name="votes.csv"):
        (folder / name).write_bytes(content)
        stored = read_inputs(session, {"aq_annotations": str(folder / name)}, HEADER).fetchall()
        (found,) = (json.loads(row[1]) for row in stored if row[1])
        rows = [tuple(cell or "" for cell in row[4:]) for row in stored if not row[1]]
        return found.get("error") or ([name for name, _ in found["columns"]], rows)

    with duckdb.connect() as session:
        yield read_bytes


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def xlsx(**sheets):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@settings(seeded, max_examples=80)
@given(
    rows=tables,
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
    above=st.sampled_from([[], [["Export"], []], [["Pool", "7", ""], ["", "", ""]], [["Two\nlines"]]]),
    blank=st.sampled_from([[], [[]], [["", "", ""]]]),
)
def test_delimited_text_round_trips(read, rows, delimiter, quoting, ending, encoding, above, blank):
    lines = [*above, HEADER, rows[0], *blank, *rows[1:], *blank]
    text = delimited(lines, delimiter=delimiter, quoting=quoting).replace("\n", ending)
    assert read(text.encode(encoding)) == (HEADER, rows)


@seeded
@given(rows=tables, indent=st.sampled_from([None, 2]), is_array=st.booleans(), is_ascii=st.booleans())
def test_json_round_trips(read, rows, indent, is_array, is_ascii):
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    documents = [records] if is_array else records
    text = "\n".join(json.dumps(value, indent=indent, ensure_ascii=is_ascii) for value in documents)
    assert read(text.encode(), "votes.txt") == (HEADER, rows)


@settings(seeded, max_examples=20)
@given(rows=tables, above=st.sampled_from([[], [["Export"], []]]))
def test_workbooks_round_trip(read, rows, above):
    content = xlsx(notes=[["Made up"]], one=[*above, HEADER, rows[0]], two=[HEADER, *rows[1:]])
    assert read(content, "votes.xlsx") == (HEADER, rows)


@seeded
@given(rows=tables, data=st.data(), damage=st.sampled_from(["t9,w\n", "t9,w,a,b\n", "t9\n"]))
def test_a_row_of_the_wrong_width_is_named_by_its_line(read, rows, data, damage):
    place = data.draw(st.integers(0, len(rows)))
    before = delimited([HEADER, *rows[:place]])
    line = before.count("\n") + 1
    assert f"votes.csv line {line} has " in read((before + damage + delimited(rows[place:])).encode())


@seeded
@given(rows=tables, data=st.data())
def test_a_cut_json_line_is_named(read, rows, data):
    lines = [json.dumps(dict(zip(HEADER, row, strict=True))) for row in rows]
    place = data.draw(st.integers(0, len(rows) - 1))
    lines[place] = lines[place][: data.draw(st.integers(2, len(lines[place]) - 1))]
    assert f"votes.jsonl line {place + 1} is not valid" in read("\n".join(lines).encode(), "votes.jsonl")


@settings(seeded, max_examples=80)
@given(start=st.sampled_from([b"", TOP, b'{"a":', b"PAR1", b"PK\x03\x04", b"\xff\xfe"]), rest=st.binary())
def test_any_bytes_give_a_table_or_a_message_that_names_the_file(read, start, rest):
    result = read(start + rest)
    if isinstance(result, str):
        assert "votes.csv " in result
    else:
        assert all(len(row) == len(result[0]) for row in result[1])


HABITS = {
    "rows shorter than the header": (TOP + b"1,a\n2,b\n", [("1", "a", ""), ("2", "b", "")]),
    "a quote in text that is never quoted": (
        b'task_id\tworker_id\tlabel\n"Hi" she said\ta\t5"\n',
        [('"Hi" she said', "a", '5"')],
    ),
    "a long JSON number": (
        b'{"task_id": 12345678901234567890123, "worker_id": 1.10, "label": false}',
        [("12345678901234567890123", "1.10", "false")],
    ),
    "keys spelt two ways": (
        b'{"task_id": 1, "worker_id": 2, "label": ["a"]}\n{"Label": "b", "taskId": 3}',
        [("1", "2", "a"), ("3", "", "b")],
    ),
    "typed cells": (xlsx(votes=[HEADER, [7.0, 2.5, True]]), [("7", "2.5", "true")]),
}


@pytest.mark.parametrize("habit", HABITS)
def test_habits_of_writers(read, habit):
    content, rows = HABITS[habit]
    assert read(content) == (HEADER, rows)


def test_a_toloka_export_with_json_cells_is_split_at_its_tabs(read):
    content = (Path(__file__).parents[1] / "support/faults/tsv_with_commas.tsv").read_bytes()
    header, rows = read(content)
    assert (len(header), len(rows)) == (7, 60)
    assert json.loads(rows[0][1])["k23"] == "v123"
    assert rows[0][2:] == ("other", "", "a1w1", "w1", "APPROVED")


CROWDED = {
    "other separators": "a,b,c,d,e,f;g;h;i;j;k|l|m|n|o|p\tq\tr\ts\tt\tu",
    "JSON": json.dumps({f"k{place}": "v" for place in range(12)}),
    "more lines than are sniffed": "a, b; c, d; e, f; g, h; i\n" * 40 + "end",
    "long": "word, " * 30_000 + "end",
}


@pytest.mark.parametrize("above", ["", "Export, March; pool 7\n\n"], ids=["bare", "titled"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("cell", CROWDED)
def test_cells_do_not_decide_the_separator(read, cell, delimiter, above):
    header = ["INPUT:text", "OUTPUT:kind", "ASSIGNMENT:worker_id"]
    rows = [(CROWDED[cell], "cat", f"w{place}") for place in range(3)]
    assert read((above + delimited([header, *rows], delimiter=delimiter)).encode()) == (header, rows)


def test_a_broken_row_among_crowded_cells_is_named(read):
    content = b"INPUT:a\tOUTPUT:b\n" + b"1,2,3,4,5,6\tx\n" * 3 + b"1,2,3,4,5,6\tx\ty\n"
    assert "votes.csv line 5 has 3 fields where the header has 2" in read(content)


def test_commas_in_a_title_and_a_name_do_not_decide_the_separator(read):
    content = b"Export, March, 2026\ntask_id;worker_id;a, b, c, d or e\n1;w;1,5\n2;w;2,5\n"
    assert read(content)[1] == [("1", "w", "1,5"), ("2", "w", "2,5")]


def test_one_column_is_not_split(read):
    assert read(b"label\na;b\nc;d\n") == (["label"], [("a;b",), ("c;d",)])


def test_a_sep_line_wins(read):
    assert read(b"sep=;\na,b,c;d\n1,2,3;4\n") == (["a,b,c", "d"], [("1,2,3", "4")])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("labels", [["Zoë", "€", "€"], ["ÄÖ"] * 3, ["½", "“x”"], ["# coding: cp1252 é"]])
@pytest.mark.parametrize("first", ["p", "#"])
def test_cells_unlike_prose_keep_their_letters(read, first, labels, encoding):
    rows = [(f"t{place}", "w", label) for place, label in enumerate(labels)]
    assert read(delimited([[first, "q", "r"], *rows]).encode(encoding)) == ([first, "q", "r"], rows)


def test_packed_big_endian_text_keeps_its_line_endings_across_chunks(read, monkeypatch):
    monkeypatch.setattr(text_reader, "CHUNK_BYTES", 1)
    content = '\ufefftask_id,worker_id,label\r\r\n1,a,"é\r\n\r\nb"\r\n'.encode("utf-16-be")
    assert read(gzip.compress(content), "votes.csv.gz") == (HEADER, [("1", "a", "é\n\nb")])


REFUSALS = {
    "is empty": b"\n\n",
    "line 3 has a quote": TOP + b'1,a,x\n2,a,"cut sho',
    "mixes UTF-8 with another encoding": TOP + "1,a,é\n".encode() + "2,a,é\n".encode("cp1252"),
    "is not text": bytes(100),
    "or mixes them": TOP + "1,a,Á\n".encode() + "2,a,Á\n".encode("cp1252"),
    "old or encrypted Excel": b"\xd0\xcf\x11\xe0" + bytes(20),
    "is damaged": xlsx(votes=[HEADER])[:-50],
    'other columns on sheet "two"': xlsx(one=[HEADER, [1, 2, 3]], two=[HEADER[::-1], [3, 2, 1]]),
    "limit of 2000 columns": TOP[:-1] + b",x" * 2000,
    "limit of 2000 different keys": json.dumps(dict.fromkeys(map(str, range(2001)))).encode(),
    "line 2 is longer than the limit": TOP + b"x" * (17 << 20),
    "limit of 100 levels": b'{"a":' + b"[" * 101 + b"1" + b"]" * 101 + b"}",
    "nests deeper": b"[" * 100_000,
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_the_cause(read, message):
    assert message in read(REFUSALS[message])


def test_a_workbook_is_refused_by_its_unpacked_size(read, monkeypatch):
    content = xlsx(votes=[HEADER] * 1000)
    unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", unpacked - 1)
    assert "unpacks to more than the limit" in read(content)
