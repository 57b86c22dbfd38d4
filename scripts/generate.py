"""Writes the files that are made from others (`make generate`). A test holds each to its source."""

import base64
import io
import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import reference_pages
from aq_lib import catalogue

ROOT = Path(__file__).resolve().parents[1]
LIBRARY_MACRO = ROOT / "macros" / "generated" / "library.sql"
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
    return f"{NOTICE % 'aq_lib/'}\n{{% macro _library_archive() %}}{text}{{% endmacro %}}\n"


def catalogue_for_sql() -> dict[str, Any]:
    comparisons, metrics = catalogue.COMPARISONS, catalogue.METRICS
    for source in catalogue.HEADLINES.values():
        catalogue.declared(source.comparison, source.metric)
    for key in catalogue.WATCHED:
        catalogue.declared(*key)
    return {
        "metrics": {name: {"lowest": metric.lowest} for name, metric in metrics.items()},
        "rows": [
            [
                comparison,
                name,
                metric.is_per_label,
                metric.needs_scale,
                metric.no_data_reason or comparisons[comparison].no_data_reason,
                undefined_reason,
            ]
            for name, metric in metrics.items()
            for comparison, undefined_reason in metric.comparisons.items()
        ],
        "headlines": {name: asdict(headline) for name, headline in catalogue.HEADLINES.items()},
        "label_gates": {
            f"{comparison.label_gate_prefix}_{metric}": {"comparison": name, "metric": metric}
            for name, comparison in comparisons.items()
            for metric in ("precision", "recall")
            if comparison.label_gate_prefix
        },
        "needs": {name: comparison.needs for name, comparison in comparisons.items()},
        "watched": [[*key, watch.phrase, watch.witness] for key, watch in catalogue.WATCHED.items()],
    }


def catalogue_macro() -> str:
    parts = ",\n".join(f'"{name}": {json.dumps(part)}' for name, part in catalogue_for_sql().items())
    return (
        f"{NOTICE % 'aq_lib/catalogue.py'}\n{{% macro catalogue() %}}{{% set text %}}{{ {parts} }}"
        "{% endset %}{{ return(fromjson(text)) }}{% endmacro %}\n"
    )


def texts() -> dict[Path, str]:
    """All but the library, whose compressed bytes may differ between machines."""
    return {
        ROOT / "macros" / "generated" / "catalogue.sql": catalogue_macro(),
        ROOT / "docs" / "marts.md": reference_pages.marts_page(),
        ROOT / "docs" / "catalogue.md": reference_pages.catalogue_page(),
    }


if __name__ == "__main__":
    for path, text in (texts() | {LIBRARY_MACRO: library_macro()}).items():
        path.write_text(text, encoding="utf-8")
