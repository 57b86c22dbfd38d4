"""Writes the files that are made from others (`make generate`). A test holds each to its source."""

import base64
import hashlib
import io
import json
import re
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any

import reference_pages
import retired_tables
from aq_lib import catalogue, limits, spreadsheets
from aq_lib.checks.problem import WARNING_CODES
from aq_lib.kinds import KINDS
from aq_lib.settings import ANNOTATION_COLUMNS, Settings

ROOT = Path(__file__).resolve().parents[1]
LIBRARY_MACRO = ROOT / "macros" / "generated" / "library.sql"
SQL_FOLDERS = ("macros", "models", "tests")
NAMED_LIMIT = r"\blimits(?:\(\))?\.(?!items\b)([a-z_]+)"
UNBOUNDED = 10**12
NOTICE = "{# `make generate` writes this file from %s. Do not edit it. #}"


def library_sources() -> dict[str, bytes]:
    paths = sorted((ROOT / "aq_lib").rglob("*.py"))
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


def library_macro() -> str:
    """dbt ships a Python model as one file, and Jinja cannot read files, so a macro holds the library."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, source in library_sources().items():
            # A ZipInfo has a fixed date, so equal sources give an equal archive.
            zipped.writestr(zipfile.ZipInfo(name), source, zipfile.ZIP_DEFLATED)
    text = base64.b64encode(archive.getvalue()).decode()
    macros = {"_library_archive": text, "_library_digest": hashlib.sha256(text.encode()).hexdigest()}
    written = (f"{{% macro {name}() %}}{value}{{% endmacro %}}\n" for name, value in macros.items())
    return f"{NOTICE % 'aq_lib/'}\n{''.join(written)}"


def declarations() -> dict[str, Any]:
    """What the macros need of the library, by the name of the macro that gives it."""
    for source in catalogue.HEADLINES.values():
        catalogue.declared(source.comparison, source.metric)
    for key in catalogue.WATCHED:
        catalogue.declared(*key)
    sql = "".join(path.read_text() for folder in SQL_FOLDERS for path in (ROOT / folder).rglob("*.sql"))
    return {
        "limits": {name: getattr(limits, name.upper()) for name in sorted(set(re.findall(NAMED_LIMIT, sql)))},
        "setting_rules": {
            f"aq_{each.name}": dict(each.metadata) for each in fields(Settings) if each.metadata
        },
        "annotation_columns": ANNOTATION_COLUMNS,
        "warning_codes": WARNING_CODES,
        "retired_tables": retired_tables.NAMES,
        "formula_patterns": spreadsheets.PATTERNS,
        "kinds": {
            name: {
                key: getattr(kind, key)
                for key in ("keys", "blanks", "is_choice", "is_set", "is_ranked", "is_placed")
            }
            for name, kind in KINDS.items()
        },
        "headline_metrics": {
            name: [each.comparison, each.metric] for name, each in catalogue.HEADLINES.items()
        },
        "gate_rules": {name: _gate_rule(rule) for name, rule in catalogue.gate_rules().items()},
    }


def _gate_rule(rule: catalogue.GateRule) -> dict[str, Any]:
    """JSON has no infinity."""
    metric = catalogue.METRICS[rule.metric]
    return {
        "kind": "number",
        "min": 0 if metric.is_error else max(metric.lowest, -UNBOUNDED),
        "max": min(metric.highest, UNBOUNDED),
        "needs_label": not rule.kinds,
        "takes_label": bool(rule.label_kinds),
    }


def declaration_macros() -> str:
    macros = (
        f"{{% macro {name}() %}}{{% set text %}}{json.dumps(part)} "
        f"{{% endset %}}{{{{ return(fromjson(text)) }}}}{{% endmacro %}}\n"
        for name, part in declarations().items()
    )
    return f"{NOTICE % 'aq_lib/'}\n{''.join(macros)}"


def texts() -> dict[Path, str]:
    """All but the library, whose compressed bytes may differ between machines."""
    return {
        ROOT / "macros" / "generated" / "declarations.sql": declaration_macros(),
        ROOT / "docs" / "reference" / "marts.md": reference_pages.marts_page(),
        ROOT / "docs" / "reference" / "catalogue.md": reference_pages.catalogue_page(),
    }


if __name__ == "__main__":
    for path, text in (texts() | {LIBRARY_MACRO: library_macro()}).items():
        path.write_text(text, encoding="utf-8")
