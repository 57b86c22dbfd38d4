"""Puts the content, the libraries and our scripts into one page."""

import base64
import hashlib
import json
from dataclasses import asdict
from pathlib import Path, PurePath

import jinja2

from aq_lib import catalogue
from report.content import Limit, Questions
from report.marts import Row, outdated_warning

FOLDER = Path(__file__).parent
SCRIPTS = [
    *("page", "words", "lists", "charts", "answers", "overview", "quality", "contests", "details"),
    *("workers", "mistakes", "tasks", "votes", "app"),
]
# The overview needs only these, so it opens without parsing the long lists.
FIRST_LISTS = ("cards", "todos", "gates", "periods")


def as_json(value: object) -> str:
    """Safe inside a script element, whatever the text."""
    return json.dumps(value, default=str, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def render(questions: Questions, stamps: list[Row], limit: Limit) -> str:
    libraries = [
        path.read_text(encoding="utf-8")
        for name in ("d3", "plot", "datatables")
        for path in (FOLDER / "vendor").glob(f"{name}-*.js")
    ]
    own = "\n".join((FOLDER / "static" / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    scripts = [*libraries, f'(() => {{\n"use strict";\n{own}}})();']
    stamp = next((row for row in stamps if row["read_at"]), None)
    source = PurePath(stamp["input"] if stamp else "")
    about = {
        "questions": list(questions),
        "slice": limit.slice,
        # A report of one part may go to an outsider, and a file's name may name others.
        "input": source.name if source.suffix and limit == Limit() else None,
        "read_at": stamp and stamp["read_at"].strftime("%Y-%m-%d at %H:%M"),
        "confidence": stamp["confidence"] if stamp else None,
        "outdated": outdated_warning(stamps),
        "headlines": {name: asdict(headline) for name, headline in catalogue.HEADLINES.items()},
        "comparisons": {name: asdict(comparison) for name, comparison in catalogue.COMPARISONS.items()},
        "measures": {
            f"{comparison} {name}": [*catalogue.measure_of(comparison, name), metric.is_error]
            for name, metric in catalogue.METRICS.items()
            for comparison in metric.comparisons
        },
        "gates": {name: rule[:2] for name, rule in catalogue.gate_rules().items()},
        "first": [{name: lists.get(name) for name in FIRST_LISTS} for lists in questions.values()],
    }
    template = jinja2.Template((FOLDER / "static" / "page.html").read_text(encoding="utf-8"))
    return template.render(
        about=as_json(about),
        questions=[
            as_json({name: own for name, own in lists.items() if name not in FIRST_LISTS})
            for lists in questions.values()
        ],
        style=(FOLDER / "static" / "style.css").read_text(encoding="utf-8"),
        scripts=scripts,
        hashes=[base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts],
    )
