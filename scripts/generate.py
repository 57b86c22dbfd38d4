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
    return f"{NOTICE % 'aq_lib/'}\n{{% macro _library_archive() %}}{text}{{% endmacro %}}\n"


def catalogue_for_sql() -> dict[str, Any]:
    comparisons, metrics = catalogue.COMPARISONS, catalogue.METRICS
    for source in catalogue.HEADLINES.values():
        catalogue.declared(source.comparison, source.metric)
    for key in catalogue.WATCHED:
        catalogue.declared(*key)
    return {
        "metrics": {name: _limits(metric) for name, metric in metrics.items()},
        "headlines": {
            name: asdict(headline) | {"kinds": catalogue.kinds_of(headline.comparison, headline.metric)}
            for name, headline in catalogue.HEADLINES.items()
        },
        "needs": {name: comparison.needs for name, comparison in comparisons.items()},
        "watched": [
            [*key, kind, watch.phrase, watch.witness]
            for key, watch in catalogue.WATCHED.items()
            for kind in catalogue.counted_as(watch.kinds or metrics[key[1]].kinds)
        ],
        "graded_columns": catalogue.GRADED_COLUMNS,
    }


def _limits(metric: catalogue.Metric) -> dict[str, Any]:
    """JSON has no infinity."""
    return {
        "lowest": max(metric.lowest, -UNBOUNDED),
        "highest": min(metric.highest, UNBOUNDED),
        "is_error": metric.is_error,
    }


def metric_rows() -> list[list[Any]]:
    return [
        [
            kind,
            comparison,
            name,
            # Whether it has a row without a label even where it is not measured.
            not (metric.is_per_label or (metric.is_per_option and kind == "multi_select"))
            and comparison != "worst_judge"
            and metric.kinds != catalogue.PAIRWISE,
            metric.needs_scale and kind == "choice",
            metric.no_data_reason or catalogue.COMPARISONS[comparison].no_data_reason,
            undefined_reason,
        ]
        for name, metric in catalogue.METRICS.items()
        for comparison, undefined_reason in metric.comparisons.items()
        for kind in catalogue.counted_as(catalogue.kinds_in(comparison, name))
    ]


def gate_rules() -> dict[str, dict[str, Any]]:
    """`kinds` have one value of the gate's metric, and `label_kinds` one for each label."""
    rules = {}
    for name, (comparison, metric) in catalogue.gates().items():
        declared, kinds = catalogue.METRICS[metric], catalogue.kinds_of(comparison, metric)
        label_kinds = (
            kinds
            if declared.is_per_label
            else catalogue.MULTI_SELECT * declared.is_per_option
            + catalogue.SPANS * declared.is_also_per_label
        )
        rules[name] = {
            "comparison": comparison,
            "metric": metric,
            "kinds": () if declared.is_per_label else kinds,
            "label_kinds": label_kinds,
        }
    return rules


def catalogue_macros() -> str:
    """The long parts stand alone, since many models read the rest."""
    parts = {"catalogue": catalogue_for_sql(), "metric_rows": metric_rows(), "gate_rules": gate_rules()}
    macros = (
        f"{{% macro {name}() %}}{{% set text %}}{json.dumps(part)} "
        f"{{% endset %}}{{{{ return(fromjson(text)) }}}}{{% endmacro %}}\n"
        for name, part in parts.items()
    )
    return f"{NOTICE % 'aq_lib/catalogue.py'}\n{''.join(macros)}"


def texts() -> dict[Path, str]:
    """All but the library, whose compressed bytes may differ between machines."""
    return {
        ROOT / "macros" / "generated" / "catalogue.sql": catalogue_macros(),
        ROOT / "docs" / "marts.md": reference_pages.marts_page(),
        ROOT / "docs" / "catalogue.md": reference_pages.catalogue_page(),
    }


if __name__ == "__main__":
    for path, text in (texts() | {LIBRARY_MACRO: library_macro()}).items():
        path.write_text(text, encoding="utf-8")
