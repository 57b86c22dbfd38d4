"""What the suites of the other engines share: awkward inputs, and the comparison with DuckDB."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import contests
import designs
import media
from any_kind import simulate_kind
from cases import OF_THE_RUN
from evaluations import Marker, simulate_pairs, simulate_spans, swapped
from forms import QUESTIONS, Rater, long_shape, simulate_form, team
from harness import ROOT, run_dbt
from simulator import Controls, Period, Reannotation, Worker, crowd, simulate

AWKWARD_LABELS = {"it's": 0.5, "Café \\ ${x}": 0.3, "1.0": 0.2}
RELEASED_SETTINGS = {
    "aq_gates": {"fleiss_kappa": 0.99, "mv_recall": {"it's": 0.5}, "questions": {"stars": {"rmse": 0.5}}},
    "aq_columns": {"question": "criterion"},
    "aq_questions": QUESTIONS
    | {"score": {"kind": "rating", "max": 100}, "winner": {"kind": "pairwise"}, "names": {"kind": "spans"}},
    "aq_slices": ["language", "vendor"],
}
AWKWARD_SETTINGS = RELEASED_SETTINGS | {
    "aq_columns": {"question": "criterion", "system": "system"},
    "aq_questions": RELEASED_SETTINGS["aq_questions"]
    | {"order": {"kind": "ranking"}, "objects": {"kind": "boxes"}, "heard": {"kind": "text"}},
    "aq_deliveries": ["vendor", "batch"],
    "aq_costs": {"vote": 0.05, "expert_label": 1},
}
# The date is fixed, since midnight can fall between the two builds that are compared.
AGE_GATE = {"aq_max_age_days": 10_000, "aq_as_of": "2026-12-01"}


def awkward_inputs(tasks: int, form: str = "NFD") -> dict[str, pd.DataFrame]:
    """Ties, many classes, a scale, a judge, relabels, a review, a doubt, odd text and written times."""
    pool = [*crowd(40, 0.7, 0.95), Worker("judge"), Worker("spammer", bias=1, bias_label="it's", seconds=2)]
    week = Period(pool, tasks, 4, AWKWARD_LABELS)
    weeks = [week] * 5 + [replace(week, workers=crowd(40, 0.6, 0.8))]
    options = {
        "controls": Controls(),
        "page_size": 5,
        "expert_rate": 0.05,
        "reannotation": Reannotation(days=14),
    }
    scale = simulate(weeks, project="scale", **options)
    usual = Period(crowd(20), 1500, 3, {f"c{n}": 1 / n for n in range(1, 31)})
    other_team = Period(crowd(4, first=21), 300, 2, {"c1": 0.1, "c2": 0.9})
    many = simulate([usual, usual, other_team], project="many")
    answers = pd.concat([scale.annotations, many.annotations, many.annotations.head(50)], ignore_index=True)
    answers["worker_kind"] = answers["worker_id"].eq("judge").map({True: "model", False: "human"})
    answers.loc[::7, "label"] = answers["label"][::7].str.upper().str.normalize(form)
    answers["submitted_at"] = pd.to_datetime(answers["submitted_at"]).dt.strftime("%a %b %d %H:%M:%S PST %Y")
    answers["started_at"] = pd.to_datetime(answers["started_at"]).dt.strftime("%d.%m.%Y %H:%M:%S -08:00")
    answers.loc[answers.index[::11], "sample"] = "targeted"
    is_audited = answers["task_id"].isin(scale.expert_labels["task_id"])
    answers.loc[answers.index[is_audited][::9], "status"] = "rejected"
    answers.loc[answers.index[-1], "submitted_at"] = "1970-01-01"
    # Ids that sort differently under an English collation.
    answers["worker_id"] = answers["worker_id"].replace(
        {"w01": "Zoe", "w02": "_a", "w03": "émile", "w04": "a b"}
    )
    labels = pd.DataFrame({"project": "scale", "label": list(AWKWARD_LABELS), "position": [1, 2, 3]})
    answers["round"] = answers["round"].astype(str)
    answers["vendor"] = answers["worker_id"].str[-1].isin(list("123")).map({True: "Émile's", False: "b"})
    form_answers, form_experts = awkward_form(tasks // 2)
    judged, judged_experts = awkward_evaluation(tasks // 2)
    return {
        "aq_annotations": pd.concat(
            [answers.assign(criterion="label"), form_answers, judged], ignore_index=True
        ),
        "aq_expert_labels": pd.concat(
            [scale.expert_labels.assign(criterion="label"), form_experts, judged_experts]
        ),
        "aq_labels": labels,
    }


def with_designs(inputs: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Adds projects with an uneven or partial audit, escalation, documents and experts who err."""
    made = {
        ("quota", "label"): designs.quota(designs.Work("choice", 0)),
        ("first batch", "stars"): designs.first_batch(designs.Work("rating", 0)),
        ("third vote", "label"): designs.escalated(designs.Work("choice", 0), n_tasks=200),
        ("third vote", "stars"): designs.escalated(designs.Work("rating", 0), n_tasks=200),
        ("documents", "label"): designs.documents(designs.Work("choice", 0), sizes=(10,), n_audited=50),
        ("experts", "issues"): designs.erring_experts(designs.Work("multi_select", 0)),
    }
    later = dict(zip(("answers", "experts"), later_kinds(), strict=True))
    return inputs | {
        name: pd.concat(
            [
                inputs[name],
                later[side],
                *(
                    getattr(each, side).assign(project=project, criterion=question)
                    for (project, question), each in made.items()
                ),
            ],
            ignore_index=True,
        )
        for name, side in (("aq_annotations", "answers"), ("aq_expert_labels", "experts"))
    }


def later_kinds() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Systems by a judge with blanks and runs, raters who keep to one system, a balanced check,
    rankings, boxes in rows and in lists, and transcripts.
    """
    judged = contests.judged_systems([0.6, 0.7], [(0.5, 1), (0.9, 0.9)], 150, 40).replace({"s0": "It's"})
    judged.loc[::17, "label"] = ""
    rated = contests.rated_systems([0.5, 0, 0], 60, 2, topics=12)
    rated["worker_id"] += rated["system"].where(rated["task_id"] > 9, "")
    orders = contests.ranked_items([1, 0, -1, 0], 40, 3)
    said, checked = contests.drawn_check("marked", 0, each=30)
    boxes, true_boxes = media.drawn_boxes([(0.1, 0.1, 0.05, 0.1), (0.6, 0.1, 0, 0)] * 3, 60, 3)
    texts, true_texts = media.transcripts([(0.05, 0.02, 0.1)] * 6, 60, 3)
    parts = {
        ("systems", "label"): pd.concat([judged, judged.head(20).assign(label="fail")]),
        ("systems", "score"): rated,
        ("systems", "order"): pd.concat([orders, orders[::3].assign(worker_id="judge", worker_kind="model")]),
        ("balanced", "label"): said,
        ("rows", "objects"): boxes.assign(x_max=boxes["x_max"].mask(boxes.index == 3, -99)).fillna(""),
        ("lists", "objects"): simulate_kind("boxes", [0.9, 0.5] * 3, 40, 3, slips=True)[0].iloc[:, :3],
        ("speech", "heard"): texts.assign(label=texts["label"].str.replace("st", "\u00df \u4f60, ")),
    }
    audits = {
        ("balanced", "label"): checked,
        ("rows", "objects"): true_boxes.head(80),
        ("speech", "heard"): true_texts.head(20),
    }
    answers, experts = (
        pd.concat(rows.astype(str).assign(project=key[0], criterion=key[1]) for key, rows in own.items())
        for own in (parts, audits)
    )
    return answers, experts


def with_real_data(inputs: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Adds a public set of each kind as one more project, where there is real data. A third is audited."""
    folder = os.environ.get("AQ_REAL_DATA")
    sets = {
        "names": ("forms/conll.csv.gz", "forms/conll_truth.csv.gz"),
        "winner": ("forms/llmfao.csv.gz",),
        "score": ("forms/movies.csv.gz", "forms/movies_truth.csv.gz"),
        "issues": ("forms/emotions.csv.gz", "forms/emotions_truth.csv.gz"),
        "label": ("benchmarks/rte/annotations.csv", "benchmarks/rte/expert_labels.csv"),
    }
    inputs = dict(inputs)
    for question, paths in sets.items() if folder else ():
        for name, path in zip(["aq_annotations", "aq_expert_labels"], paths, strict=False):
            rows = pd.read_csv(Path(folder, path), dtype=str, keep_default_na=False)
            rows = rows.rename(columns={"value": "label", "labels": "label"})
            if name == "aq_expert_labels":
                rows = rows[rows["task_id"].isin(rows["task_id"].unique()[::3])]
            rows = rows.assign(project=f"real_{question}", criterion=question)
            inputs[name] = pd.concat([inputs[name], rows], ignore_index=True)
    return inputs


def awkward_form(tasks: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every kind, with lists in several spellings, a fine scale, a word, a review and a bad week."""
    odd = [Rater("lenient", leniency=1), Rater("guesser", guesses=True)]
    pools = [team(8) + odd] * 3 + [team(8, noise=1.2, slips=0.25) + odd]
    weeks = [
        simulate_form(pool, tasks, controls=20, seed=n, prefix=f"b{n}_", hard_language="fr")
        for n, pool in enumerate(pools)
    ]
    wide = pd.concat([week.answers.assign(batch=f"b{n}") for n, week in enumerate(weeks)], ignore_index=True)
    wide["issues"] = wide["issues"].str.replace("tone", "it's tone")
    wide["control_issues"] = wide["control_issues"].str.replace("tone", "it's tone")
    wide.loc[::3, "issues"] = wide["issues"][::3].map(
        lambda text: json.dumps(text.split("|") if text else [])
    )
    wide.loc[1::7, "issues"] = wide["issues"][1::7].str.upper()
    wide.loc[::40, "status"] = "rejected"
    answers = long_shape(pd.concat([wide, wide.head(90).assign(round="2", batch="b3")]))
    scores = wide.assign(
        label=(20 * wide["stars"] - wide.index % 97 / 7).round(3).astype(str), criterion="score"
    )
    scores.loc[:2, "label"] = ["good", "101", "1,5"]
    answers = pd.concat([answers, scores[scores.columns.intersection(answers.columns)]]).assign(
        project="form"
    )
    truth = pd.concat(week.truth.head(tasks // 5) for week in weeks)
    truth["issues"] = truth["issues"].str.replace("tone", "it's tone")
    return answers, long_shape(truth).assign(project="form")


def awkward_evaluation(tasks: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Pairs in both orders with guessers and a judge, and spans as rows and as lists, with a bad one."""
    pairs = simulate_pairs(np.linspace(2, -2, 6), 4 * tasks, guessers=3).replace(
        {"m000": "It's", "m001": "_b"}
    )
    pairs = pd.concat([swapped(pairs[::4]), pairs.drop(pairs.index[::4]).replace({"tie": "Tie (bothbad)"})])
    judge = pairs.drop_duplicates("task_id").assign(worker_id="judge", worker_kind="model")
    pairs = pd.concat([pairs, judge, swapped(judge[::2]).assign(label="left")]).assign(criterion="winner")
    spans, truth = (
        rows.replace({"PER": 'P"É'}).astype("string").assign(criterion="names")
        for rows in simulate_spans([Marker(0.2, 0.1, 0.3)] * 6, tasks)
    )
    odd = pd.DataFrame(
        {
            "label": ['[{"start": 4, "end": 7, "label": "LOC"}, [9, 8, "ORG"]]', "[]", "LOC"],
            "start": [None, None, "-1"],
        }
    )
    odd = odd.assign(task_id="t000", worker_id=["x", "y", "z"], criterion="names")
    answers = pd.concat([pairs, spans, odd])
    answers["batch"], answers["language"] = (
        answers["task_id"].str[-1].isin(list(digits)).astype(str) for digits in ("123", "2468")
    )
    experts = pd.concat(
        [
            truth[truth["task_id"] < "t030"],
            judge.head(40).assign(criterion="winner")[["task_id", "label", "left", "right", "criterion"]],
        ]
    )
    return answers.assign(project="evaluation"), experts.assign(project="evaluation")


def project_with(folder: Path, files: dict[str, str], **settings: object) -> Path:
    """Writes a project with these files, and installs the package."""
    project = {"name": "shop", "version": "1.0.0", "profile": "annotation_quality", **settings}
    packages = {"packages": [{"local": str(ROOT)}]}
    for name, text in (
        files | {"dbt_project.yml": json.dumps(project), "packages.yml": json.dumps(packages)}
    ).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    run_dbt(folder, ["deps"], folder).succeeded()
    return folder


def assert_same_rows(found: pd.DataFrame, expected: pd.DataFrame) -> None:
    """Equal to 1e-9, in any order."""
    found, expected = (
        rows.rename(columns=str.lower).drop(columns=OF_THE_RUN, errors="ignore") for rows in (found, expected)
    )

    def comparable(rows: pd.DataFrame) -> pd.DataFrame:
        for name, kind in expected.dtypes.items():
            if pd.api.types.is_datetime64_any_dtype(kind):
                rows[name] = pd.to_datetime(rows[name]).astype(kind)
            elif pd.api.types.is_float_dtype(kind):
                rows[name] = rows[name].astype(float)
        keys = [name for name, kind in expected.dtypes.items() if not pd.api.types.is_float_dtype(kind)]
        for name in keys:
            rows[name] = rows[name].convert_dtypes().astype("string").fillna("<null>")
        # Only their corners tell a task's boxes apart.
        corners = [name for name in ("x_min", "y_min", "x_max", "y_max") if name in rows]
        return rows.sort_values(keys + corners, ignore_index=True)

    pd.testing.assert_frame_equal(comparable(found), comparable(expected), rtol=0, atol=1e-9)
