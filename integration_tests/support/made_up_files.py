"""Made-up files: the same votes saved in many ways, and each platform's export."""

import gzip
import io
import json
import unicodedata

import pandas as pd


def table(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / name if len(files) == 1 else folder / "**" / "*"


def saved(write, **options):
    content = io.BytesIO()
    write(content, index=False, **options)
    return content.getvalue()


CLEAN = """\
project,task_id,worker_id,label,submitted_at,duration_seconds
NAME,007,Zoë,très bien,2026-03-14 21:05:07,1234.5
NAME,007,Al,2.5,2026-03-04 09:05:07,8
NAME,7,Zoë,1,2026-03-15 00:00:00,
"""
HEAD = CLEAN.splitlines()[0]


def swapped(old, new):
    return lambda text: text.replace(old, new)


def semicolons(text):
    return text.replace(",", ";")


def typed(text):
    rows = table(text)
    return rows.assign(
        submitted_at=pd.to_datetime(rows["submitted_at"]),
        duration_seconds=pd.to_numeric(rows["duration_seconds"]),
    )


def dates(spelling):
    return lambda text: typed(text).to_csv(index=False, date_format=spelling)


def in_tokyo(text):
    rows = typed(text)
    return rows.assign(submitted_at=rows["submitted_at"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"))


# A file's name, and what saving does to CLEAN.
VARIATIONS = {
    "clean.csv": str,
    "Données (copy) [2]/path.CSV": str,
    "semicolons.csv": semicolons,
    "sep line.csv": lambda text: "sep=;\n" + semicolons(text),
    "utf-16 tabs.txt": lambda text: text.replace(",", "\t").encode("utf-16"),
    "bom.csv": lambda text: text.encode("utf-8-sig"),
    "windows.csv": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac.csv": swapped("\n", "\r"),
    "packed.csv.gz": lambda text: gzip.compress(text.encode()),
    "title rows.csv": lambda text: "Export\nPool,7\n\n" + text,
    "blank rows.csv": swapped(",8\n", ",8\n\n   \n,,,,,\n"),
    "joined files.csv": swapped(",8\n", f",8\n\ufeff{HEAD}\n"),
    "header words.csv": swapped(HEAD, "Project,Task ID,workerId, LABEL ,Submitted at,duration-seconds"),
    "spaces.csv": swapped(",", ", "),
    "trailing separator.csv": swapped(",8\n", ",8,\n"),
    "decomposed accents.csv": lambda text: unicodedata.normalize("NFD", text),
    "label case.csv": swapped("très bien", " TRÈS  Bien"),
    "no-break space.csv": swapped("très bien", "très\u00a0bien"),
    "nul.csv": swapped("bien", "bien\0"),
    "whole number.csv": swapped(",1,", ",1.0,"),
    "decimal commas.csv": lambda text: semicolons(text).replace(".5", ",5"),
    "thousands comma.csv": swapped("1234.5", '"1,234.5"'),
    "thousands point.csv": swapped("1234.5", '"1.234,5"'),
    "thousands space.csv": swapped("1234.5", '"1\u00a0234,5"'),
    "clock duration.csv": swapped("1234.5", "0:20:34.5"),
    "no value.csv": swapped(":00,\n", ":00,NA\n"),
    "day first.csv": dates("%d/%m/%Y %H:%M:%S"),
    "month first.csv": dates("%m/%d/%y %I:%M:%S %p"),
    "records.jsonl": lambda text: typed(text).to_json(orient="records", lines=True, date_format="iso"),
    "workbook.xlsx": lambda text: saved(typed(text).to_excel, startrow=2, startcol=1),
    "zoned.parquet": lambda text: saved(in_tokyo(text).to_parquet),
    "project=partition/part.parquet": lambda text: saved(typed(text).drop(columns="project").to_parquet),
}

# Each is 21:05 UTC on 4 March 2026.
TIMES = [
    "2026-03-04T21:05:00.000Z",
    "2026-03-04 21:05",
    "2026-03-05T02:35:00+05:30",
    "2026-03-04 13:05:00 -0800",
    "2026-03-04 22:05:00+01",
    "2026-03-04T22:05:00+01:00[Europe/Paris]",
    "2026/3/4 21:05:00 UTC",
    "04.03.2026 21:05",
    "4 Mar 2026 9:05 pm",
    "04-Mar-26 9:05:00  PM",
    "March 4th, 2026, 9:05\u202fPM",
    "Wed Mar 04 13:05:00 PST 2026",
    "Wed, 04 Mar 2026 21:05:00 GMT",
    "Wed Mar 04 2026 22:05:00 GMT+0100 (Central European Standard Time)",
    "1772658300",
    "1772658300000",
    "46085.878472222",
]

TOLOKA = """\
INPUT:text,INPUT:url,OUTPUT:kind,GOLDEN:kind,ASSIGNMENT:worker_id,ASSIGNMENT:status,ASSIGNMENT:started,ASSIGNMENT:submitted
toloka,a,cat,,w1,APPROVED,2026-03-04T21:04:30.000,2026-03-04T21:05:00
,,,,,,,
toloka,b,cat,dog,w1,SUBMITTED,2026-03-04T21:04:30.000,2026-03-04T21:05:00
toloka,b,,dog,w2,EXPIRED,,
"""
MTURK = """\
HITId,WorkerId,AssignmentStatus,SubmitTime,WorkTimeInSeconds,Input.text,Answer.pet-kind.label,Approve,Reject
mturk1,w1,Submitted,Wed Mar 04 13:05:00 PST 2026,30,Hi,cat
mturk1,w2,Rejected,Wed Mar 04 16:05:00 EST 2026,30,Hi,dog
"""
CROWDFLOWER = """\
_unit_id,_created_at,_golden,_started_at,_tainted,_worker_id,text,kind,sure,kind_gold
1,3/4/2026 21:05:00,false,3/4/2026 21:04:30,false,w1,Hi,cat,yes,
1,3/4/2026 21:05:00,false,3/4/2026 21:04:30,true,w2,Hi,dog,no,
2,3/4/2026 21:05:00,true,3/4/2026 21:04:30,false,w1,Ho,cat,yes,"cat
dog"
"""
STUDIO_TIMES = {"created_at": "2026-03-04T21:05:00.000000Z", "lead_time": 30.0}


def studio_rows(task, *answers, **fields):
    return [
        {"id": task, "text": "Hi", "annotator": worker, "annotation_id": worker, "kind": answer}
        | STUDIO_TIMES
        | fields
        for worker, answer in enumerate(answers, 1)
    ]


def studio_task(task, *annotations, **data):
    return json.dumps([{"id": task, "data": {"text": "Hi", **data}, "annotations": annotations}], indent=1)


def studio_annotation(worker, *results, **flags):
    return {"id": 1, "completed_by": worker, "result": results, **STUDIO_TIMES, **flags}


def choices(*picks):
    return {"from_name": "kind", "type": "choices", "value": {"choices": picks}}


SPAN = {"from_name": "names", "type": "labels", "value": {"start": 0, "end": 2, "labels": ["PER"]}}


def prodigy(task, worker, answer, **fields):
    return {"_task_hash": task, "_annotator_id": worker, "answer": answer, "_timestamp": 1772658300, **fields}


EXPORTS = {
    "toloka.tsv": TOLOKA.replace(",", "\t"),
    "mturk.csv": MTURK,
    "studio.json": studio_task(
        "studio-json",
        studio_annotation(1, SPAN, choices("cat")),
        studio_annotation({"id": 2, "email": "w2@example.com"}, was_cancelled=True),
        studio_annotation(3, choices("dog"), ground_truth=True),
    ),
    "studio.csv": pd.DataFrame(studio_rows("studio-csv", "cat", "dog")).to_csv(
        index=False, lineterminator="\r\r\n"
    ),
    "studio-min.json": json.dumps(studio_rows("studio-min", [{"rating": 4}], [{"rating": 5}])),
    "choice.jsonl": json_lines(
        prodigy("choice", "w1", "accept", accept=["cat"]),
        prodigy("choice", "w2", "accept", accept=[]),
        prodigy("choice", "w3", "reject", accept=["dog"]),
    ),
    "binary.jsonl": json_lines(
        prodigy("binary", "w1", "accept", label="CAT"),
        prodigy("binary", "w2", "reject", label="CAT"),
        prodigy("binary", "w3", "ignore", label="CAT"),
    ),
}
