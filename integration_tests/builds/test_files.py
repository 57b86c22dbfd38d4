"""Files as platforms export them and people save them become the right rows, or a message that helps."""

import json
from pathlib import Path

import krippendorff
import pandas as pd
import pytest

import made_up_files as files
from consumer import consumer as consumer_project
from harness import ROOT, build, run_dbt
from readings import WRITTEN_LABELS, run_model

ROWS = ("run", "--select", "+stg_aq__rows")
CHECKS = ("run", "--select", "+stg_aq__problems")
WHEN = pd.Timestamp("2026-03-04 21:05")
ANSWER = ["task_id", "worker_id", "label", "control_label", "set_aside_as"]


def write(folder, contents):
    """Writes the files, and gives the glob that matches them."""
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / "**" / "*"


def listed(rows, columns):
    return sorted(tuple("" if pd.isna(cell) else cell for cell in row) for row in rows[columns].to_numpy())


def project_of(name):
    return "partition" if "=" in name else Path(name).name


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """One build on a glob of every variation and export, with the other inputs saved oddly too."""
    folder = tmp_path_factory.mktemp("files")
    contents = {
        name: save(files.CLEAN.replace("NAME", project_of(name))) for name, save in files.VARIATIONS.items()
    }
    times = pd.DataFrame({"project": "times", "task": files.TIMES, "worker": "w", "label": "a"})
    contents["times.csv"] = times.assign(submitted_at=files.TIMES).to_csv(index=False)
    contents["units.csv"] = f"{files.HEAD}\nunits,,,,UTC,s\nunits,Total,,,,12\n"
    others = {
        "experts.csv": "Audit\n\nProject;Task ID;Label\r\nclean.csv;007;Très bien\r\n".encode("cp1252"),
        "skills.txt": "Project\tWorker\tSkill\nclean.csv\tZoe\u0308\t0,850\n".encode("utf-16"),
        "labels.jsonl": files.json_lines({"Project": "times", "Label": "A"}),
    }
    write(folder, others)
    return build(
        folder,
        CHECKS,
        aq_annotations=write(folder / "votes", contents | files.EXPORTS),
        aq_expert_labels=folder / "experts.csv",
        aq_worker_skills=folder / "skills.txt",
        aq_labels=folder / "labels.jsonl",
    ).succeeded()


@pytest.mark.parametrize("name", files.VARIATIONS)
def test_variation_gives_the_clean_rows(built, name):
    labels = built.query(WRITTEN_LABELS.format(""))
    labels = labels[labels["project"] == project_of(name)]
    rows = built.rows("stg_aq__rows", project=project_of(name)).merge(
        labels, left_on="label", right_on="written"
    )
    assert listed(rows, ["task_id", "worker_id", "match_text", "answered_at", "seconds"]) == [
        ("007", "Al", "2.5", pd.Timestamp("2026-03-04 09:05:07"), 8),
        ("007", "Zoë", "très bien", pd.Timestamp("2026-03-14 21:05:07"), 1234.5),
        ("7", "Zoë", "1", pd.Timestamp("2026-03-15"), ""),
    ]


@pytest.mark.parametrize("spelling", files.TIMES)
def test_time_spellings(built, spelling):
    assert built.row("stg_aq__rows", task_id=spelling)["answered_at"] == WHEN


def test_rows_of_units_and_totals_are_counted(built):
    assert list(built.rows("stg_aq__rows", project="units")["set_aside_as"]) == ["missing_id"] * 2


def test_the_other_inputs_vary_too(built):
    assert listed(built.table("stg_aq__expert_rows"), ["project", "task_id", "label"]) == [
        ("clean.csv", "007", "Très bien"),
        ("default", "studio-json", "dog"),
    ]
    assert built.row("stg_aq__problems", part="skills")["skill"] == 0.85
    assert list(built.query(WRITTEN_LABELS.format("")).query("project == 'times'")["label"]) == ["A"]


TOLOKA_ROWS = [
    ("toloka|a", "w1", "cat", "", ""),
    ("toloka|b", "w1", "cat", "dog", ""),
    ("toloka|b", "w2", "", "dog", "expired"),
]
# By the start of the task id: the layout, the seconds spent, and each row's worker, label and fate.
PLATFORMS = {
    "toloka": ("Toloka", 30, [("w1", "cat", ""), ("w1", "cat", ""), ("w2", "", "expired")]),
    "mturk": ("Amazon MTurk", 30, [("w1", "cat", ""), ("w2", "dog", "rejected")]),
    "studio-json": (
        "Label Studio",
        30,
        [("1", "cat", ""), ("2", "", "skipped"), ("3", "dog", "expert_label")],
    ),
    "studio-csv": ("Label Studio", 30, [("1", "cat", ""), ("2", "dog", "")]),
    "studio-min": ("Label Studio", 30, [("1", "4", ""), ("2", "5", "")]),
    "choice": ("Prodigy", "", [("w1", "cat", ""), ("w2", "", ""), ("w3", "dog", "rejected")]),
    "binary": ("Prodigy", "", [("w1", "accept", ""), ("w2", "reject", ""), ("w3", "ignore", "skipped")]),
}


@pytest.mark.parametrize("export", PLATFORMS)
def test_platform_is_recognised(built, export):
    layout, seconds, answers = PLATFORMS[export]
    rows = built.query(f"from stg_aq__rows where task_id like '{export}%'")
    assert rows["layout"].str.startswith(layout).all()
    assert listed(rows, ["worker_id", "label", "set_aside_as"]) == answers
    assert set(listed(rows[rows["set_aside_as"].isna()], ["answered_at", "seconds"])) == {(WHEN, seconds)}


def test_wide_sheets_and_a_stated_date_order(tmp_path):
    sheet = files.table(
        "text,Ann,note,Bo B,submitted_at\nHi,cat,?,dog,04/03/2026 21:05\nHi,,,cat,04/03/2026 21:05"
    )
    contents = {"ids.csv": sheet.assign(ID=["a", "b"]).to_csv(), "no ids.xlsx": files.saved(sheet.to_excel)}
    rows = (
        build(
            tmp_path,
            ROWS,
            aq_annotations=write(tmp_path / "in", contents),
            aq_columns={"raters": ["Ann", "Bo B"]},
            aq_date_order="day_first",
        )
        .succeeded()
        .table("stg_aq__rows")
    )
    by_place = [f"{tmp_path / 'in' / 'no ids.xlsx'}:{place}" for place in (1, 2)]
    assert listed(rows, ["task_id", "worker_id", "label"]) == [
        row
        for one, two in (by_place, "ab")
        for row in [(one, "Ann", "cat"), (one, "Bo B", "dog"), (two, "Ann", ""), (two, "Bo B", "cat")]
    ]
    assert set(rows["answered_at"]) == {WHEN}


def test_a_malformed_line_stops_the_build(tmp_path):
    contents = {"fine.csv": files.CLEAN, "cut.csv": files.CLEAN + "NAME,8,Zo"}
    failed = build(tmp_path, ROWS, aq_annotations=write(tmp_path / "in", contents))
    assert failed.returncode == 1
    assert "cut.csv line 5 has 3 fields" in failed.output
    assert "Traceback" not in failed.output


def own(project, labels, **columns):
    rows = pd.DataFrame({"dataset": project, "task": range(len(labels)), "worker": "w", "label": labels})
    return rows.assign(**columns).to_csv(index=False)


NOT_SINGLE = "are not single labels"
# The project is in `dataset`, which also matches Label Studio's `data.set`.
UNSCORABLE = {
    "spans": (files.studio_task(1, files.studio_annotation(1, files.SPAN), set="spans"), NOT_SINGLE),
    "picks": (
        files.studio_task(1, files.studio_annotation(1, files.choices("a", "b")), set="picks"),
        NOT_SINGLE,
    ),
    "flat": (json.dumps(files.studio_rows(1, {"choices": ["a", "b"]}, "a", dataset="flat")), NOT_SINGLE),
    "drawn": (
        files.json_lines(files.prodigy(1, "w", "accept", spans=[{"end": 2}], dataset="drawn")),
        NOT_SINGLE,
    ),
    "bars": ("dataset,HITId,WorkerId,Answer.kind\nbars,1,w,cat|dog\n", NOT_SINGLE),
    "commas": (own("commas", ["cat", "dog", "cat, dog"]), NOT_SINGLE),
    "text": (own("text", [f"remark {n}" for n in range(60)]), "free text"),
    "classes": (own("classes", [f"c{n}" for n in range(5001)] * 3), "Up to 5000 classes"),
    "soon": (own("soon", ["a"], submitted_at="2026-03-04 21:05 IST"), "which is not a time"),
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("refusals")
    glob = write(folder / "in", {name: content for name, (content, _) in UNSCORABLE.items()})
    failed = build(folder, CHECKS, aq_annotations=glob, aq_columns={"project": "dataset"}, aq_questions={})
    assert failed.status("stg_aq__problems") == "error", failed.output
    # The build prints only the first few.
    return list(run_model(failed, "stg_aq__problems").query("severity == 'error'")["message"])


@pytest.mark.parametrize("name", UNSCORABLE)
def test_what_cannot_be_scored_is_refused(refusals, name):
    (message,) = (message for message in refusals if f'Project "{name}"' in message or f"{name}:" in message)
    assert UNSCORABLE[name][1] in message


TICKS = "HITId,WorkerId,Answer.cat.on,Answer.dog.on\n1,w1,true,false\n1,w2,false,true\n1,w3,false,false\n"
# A model's name, its table, and the macro's name and further arguments.
MODELS = {
    "toloka": (files.TOLOKA.replace(",,,,,,,\n", "").replace("PUT:", "PUT_"), "toloka", {}),
    "mturk": (files.MTURK, "mturk", {}),
    "ticks": (TICKS, "mturk", {"label": ["Answer.cat.on", "Answer.dog.on"]}),
    "crowdflower": (files.CROWDFLOWER, "crowdflower", {"label": "kind"}),
    "which_field": (files.CROWDFLOWER, "crowdflower", {}),
    "which_output": (files.TOLOKA.replace("INPUT:url", "OUTPUT:why"), "toloka", {}),
    "which_day": (files.TOLOKA.replace("2026-03-04T", "03/04/2026 "), "toloka", {}),
    "which_number": (files.MTURK.replace(",30,", ',"1,234",'), "mturk", {}),
    "which_platform": (files.MTURK, "toloka", {}),
}


@pytest.fixture(scope="module")
def consumer(tmp_path_factory):
    """Someone's project, with exports already loaded into tables."""
    folder = consumer_project(tmp_path_factory.mktemp("shop"), {"local": str(ROOT)}, aq_annotations="toloka")
    contents = {}
    for name, (text, platform, columns) in MODELS.items():
        contents[f"{name}.parquet"] = files.saved(files.table(text).to_parquet)
        contents[f"models/raw_{name}.sql"] = f"select * from '{name}.parquet'"
        call = f"annotation_quality.from_{platform}(ref('raw_{name}'), {columns})"
        contents[f"models/{name}.sql"] = "{{ config(materialized='table') }} {{ " + call + " }}"
    write(folder, contents)
    return run_dbt(folder, [*ROWS, "package:shop"], project=folder)


def test_toloka_gives_the_same_rows_from_a_table_and_a_file(consumer, built):
    for rows in (
        consumer.table("stg_aq__rows"),
        built.query("from stg_aq__rows where task_id like 'toloka%'"),
    ):
        assert listed(rows, ANSWER) == TOLOKA_ROWS
        assert listed(rows.dropna(subset="seconds"), ["answered_at", "seconds"]) == [(WHEN, 30)] * 2


def test_from_mturk(consumer):
    assert listed(consumer.table("mturk"), ["worker_id", "label", "status", "submitted_at"]) == [
        ("w1", "cat", "Submitted", str(WHEN)),
        ("w2", "dog", "Rejected", str(WHEN)),
    ]
    assert listed(consumer.table("ticks"), ["worker_id", "label"]) == [
        ("w1", "cat"),
        ("w2", "dog"),
        ("w3", ""),
    ]


def test_from_crowdflower_carries_gold_and_tainted(consumer):
    assert listed(consumer.table("crowdflower"), [*ANSWER[:4], "status", "submitted_at"]) == [
        ("1", "w1", "cat", "", "", str(WHEN)),
        ("1", "w2", "dog", "", "rejected", str(WHEN)),
        ("2", "w1", "cat", "cat\ndog", "", str(WHEN)),
    ]


@pytest.mark.parametrize(
    ("model", "phrases"),
    [
        ("which_field", ["could be in kind, sure.", 'aq_columns: {label: "kind"}']),
        ("which_output", ["could be in OUTPUT:why, OUTPUT:kind."]),
        ("which_day", ["ASSIGNMENT:started", "03/04/2026", "aq_date_order"]),
        ("which_number", ["WorkTimeInSeconds holds 1,234"]),
        ("which_platform", ["Is it the right export?"]),
    ],
)
def test_what_is_ambiguous_is_asked(consumer, model, phrases):
    results = json.loads((consumer.directory / "target" / "run_results.json").read_text())["results"]
    (message,) = (result["message"] for result in results if result["unique_id"] == f"model.shop.{model}")
    assert [phrase for phrase in phrases if phrase not in message] == []


def figures(rows):
    """Votes, tasks and the peer library's alpha, from the rows as they were read."""
    votes = rows[rows["set_aside_as"].isna() & (rows["label"] != "")].sort_values("answered_at")
    votes = votes.drop_duplicates(["task_id", "worker_id"], keep="last")
    counts = pd.crosstab(votes["task_id"], votes["label"]).to_numpy()
    alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    return len(votes), len(counts), round(alpha, 4)


def test_real_exports_in_one_glob(real_data, tmp_path):
    names = ["toloka_parus_resaved.tsv", "mturk/*.csv", "prodigy_choice.jsonl", "label_studio_made_up.json"]
    contents = {path.name: path.read_bytes() for name in names for path in (real_data / "exports").glob(name)}
    rows = (
        build(tmp_path, ROWS, aq_annotations=write(tmp_path / "in", contents))
        .succeeded()
        .table("stg_aq__rows")
    )
    assert {layout.split(",")[0]: figures(part) for layout, part in rows.groupby("layout")} == {
        "Toloka": (1500, 500, 0.8640),
        "Amazon MTurk": (426, 142, 0.4376),
        "Prodigy": (1776, 593, 0.6826),
        "Label Studio": (17, 6, 0.5745),
    }


@pytest.mark.parametrize(
    ("name", "label", "expected"),
    [
        ("relations", "top_member_employee", (150, 10, 0.6646)),
        ("video", "selected_answer", (1000, 50, 0.8174)),
    ],
)
def test_real_crowdflower_reports(real_data, tmp_path, name, label, expected):
    path = real_data / "exports" / f"crowdflower_{name}.csv"
    read = build(tmp_path, ROWS, aq_annotations=path, aq_columns={"label": label}).succeeded()
    assert figures(read.table("stg_aq__rows")) == expected
