"""Chooses what each section shows, and fills in the page's template."""

import base64
import hashlib
from collections import Counter
from pathlib import Path

import jinja2
import vl_convert

from aq_lib.catalogue import COMPARISONS, HEADLINES, MATRICES
from report import charts
from report.marts import Project, Row, where

TEMPLATES = Path(__file__).with_name("templates")
MOST_CLASSES = 12
MOST_ROWS = 15
MOST_POINTS = 2000
FLAGS = ["too_fast", "single_answer", "control_gamer", "drifting", "often_overdue", "volume_outlier"]

NEEDS_CONTROLS = "Needs control tasks: give aq_annotations a control_label column."
NEEDS_EXPERTS = (
    "Needs a random sample of expert labels in aq_expert_labels. Start with the expert audit queue."
)
NEEDS_OVERLAP = "Needs tasks with two or more votes in aq_annotations."
NEEDS_ROUNDS = (
    "Needs tasks labelled again later: give aq_annotations a round column, or set aq_round_gap_days."
)

# The input that each comparison needs.
NEEDS = {
    "best_vs_expert": NEEDS_EXPERTS,
    "verdict_vs_expert": NEEDS_EXPERTS,
    "vote_vs_control": NEEDS_CONTROLS,
    "vote_vs_expert": NEEDS_EXPERTS,
    "reannotation_vs_original": NEEDS_ROUNDS,
}


def headlines(project: Project) -> list[Row]:
    panels = []
    for name, headline in HEADLINES.items():
        key = {"comparison": headline.comparison, "metric": headline.metric}
        # Each kind of question has its own metrics.
        whole = next(iter(where(project["metrics"], **key)), None)
        if not headline.report_note or not whole:
            continue
        series = where(project["series"], **key)
        gate = next(iter(where(project["gates"], gate=name)), {})
        alerted = {alert["period"] for alert in where(project["alerts"], **key)}
        is_drawn = len(series) > 1 and any(row["value"] is not None for row in series)
        panels.append(
            whole
            | {
                "title": headline.title,
                "meaning": headline.report_note,
                "name": name,
                "status": gate.get("status"),
                "needs": NEEDS.get(headline.comparison, NEEDS_OVERLAP),
                "chart": charts.trend(series, gate.get("threshold"), alerted) if is_drawn else None,
            }
        )
    return panels


def matrices(project: Project) -> list[Row]:
    panels = []
    for comparison in MATRICES:
        sides = COMPARISONS[comparison]
        cells = where(project["confusion"], comparison=comparison)
        totals: Counter[str] = Counter()
        for cell in cells:
            totals.update({cell["assigned_label"]: 0})
            totals[cell["reference_label"]] += cell["n"]
        scores: dict[str, Row] = {label: {"label": label, "n": n} for label, n in totals.items()}
        for row in where(project["metrics"], comparison=comparison):
            if row["label"] in scores:
                scores[row["label"]][row["metric"]] = row["value"]
        shown = dict(sorted(totals.most_common(MOST_CLASSES)))
        is_cut = len(shown) < len(totals)
        listed = sorted(scores.values(), key=lambda row: (is_cut and (row.get("f1") or 0), row["label"]))
        panels.append(
            {
                "comparison": comparison,
                "title": sides.title,
                "needs": NEEDS.get(comparison, NEEDS_OVERLAP),
                "chart": charts.confusion(cells, shown, sides.reference, sides.assigned) if cells else None,
                "scores": listed,
                "mistakes": [cell for cell in cells if cell["reference_label"] != cell["assigned_label"]],
            }
        )
    return panels


def metric_title(row: Row) -> str:
    if row["label"] is not None:
        return f"Share of {row['label']}"
    key = row["comparison"], row["metric"]
    titles = (
        headline.title for headline in HEADLINES.values() if (headline.comparison, headline.metric) == key
    )
    return next(titles, f"{COMPARISONS[key[0]].title}: {key[1].replace('_', ' ')}")


def options(project: Project) -> list[Row]:
    """A multi-select question's figures, with a row for each option."""
    rows: dict[str, Row] = {}
    for row in project["metrics"]:
        if row["label"] is not None and row["comparison"] in ("votes", "best_vs_expert"):
            rows.setdefault(row["label"], {"label": row["label"]})[row["metric"]] = row["value"]
    return list(rows.values())


def workers_to_act_on(project: Project) -> list[Row]:
    flagged = (row | {"flags": [flag for flag in FLAGS if row[f"is_{flag}"]]} for row in project["workers"])
    listed = [row for row in flagged if row["action"] in ("remove", "retrain") or row["flags"]]
    # Much work is no fault in itself, so that flag alone comes last.
    return sorted(
        listed, key=lambda row: row["action"] not in ("remove", "retrain") and row["flags"] == FLAGS[-1:]
    )


def outdated_warning(stamps: list[Row]) -> str | None:
    if pending := [row for row in stamps if row.get("pending")]:
        names = ", ".join(row["mart"] for row in pending)
        what = pending[0]["pending"]
        return f"The last build of {names} {what}, so these figures may be old or mixed. Run dbt build."
    names = ", ".join(
        row["mart"] for row in stamps if row["read_at"] and row["read_at"] < stamps[0]["read_at"]
    )
    return (
        f"These marts are from an earlier build than the others: {names}. Run dbt build." if names else None
    )


def render(projects: dict[str, Project], stamps: list[Row]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "score": lambda value: "–" if value is None else f"{value:.3f}",
        "count": "{:,}".format,
        "words": lambda name: name.replace("_", " "),
    }
    libraries = vl_convert.javascript_bundle()  # type: ignore[call-arg]  # Its stub omits the default.
    script = libraries + ";\n" + (TEMPLATES / "draw.js").read_text(encoding="utf-8")
    return environment.get_template("page.html").render(
        projects=projects,
        stamps=stamps,
        outdated_warning=outdated_warning(stamps),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        charts=charts,
        where=where,
        headlines=headlines,
        matrices=matrices,
        options=options,
        workers_to_act_on=workers_to_act_on,
        metric_title=metric_title,
        MOST_CLASSES=MOST_CLASSES,
        MOST_ROWS=MOST_ROWS,
        MOST_POINTS=MOST_POINTS,
        NEEDS_CONTROLS=NEEDS_CONTROLS,
        NEEDS_OVERLAP=NEEDS_OVERLAP,
    )
