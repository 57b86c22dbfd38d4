"""The reference pages of the manual, so that each column and each metric is described once."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from aq_lib import catalogue

ROOT = Path(__file__).resolve().parents[1]
INTRODUCTION = """# Marts

Query these tables from SQL or a BI tool. For example, this shows where each project stands:

```sql
select project, question, status, diagnosis from aq_scorecard where period = 'all'
```

The marts are the public interface, under enforced contracts. The `stg_aq__` and `int_aq__` tables may change.
`make generate` writes this page from `models/marts/_marts.yml`, which also feeds `dbt docs`.
"""


def contracts() -> list[dict[str, Any]]:
    return list(yaml.safe_load((ROOT / "models" / "marts" / "_marts.yml").read_text())["models"])


def plain_type(column: dict[str, str]) -> str:
    """The contract spells a double in Jinja, since PostgreSQL has its own name for it."""
    return "double" if "double" in column["data_type"] else column["data_type"]


def table(columns: Iterable[dict[str, str]]) -> str:
    rows = [f"| `{column['name']}` | {plain_type(column)} | {column['description']} |" for column in columns]
    return "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows, ""])


def marts_page() -> str:
    marts = contracts()
    # YAML aliases load as one object.
    columns = {id(column): column for mart in marts for column in mart["columns"]}
    uses = Counter(id(column) for mart in marts for column in mart["columns"])
    sections = [INTRODUCTION, "## Common columns\n", table(columns[key] for key in uses if uses[key] > 1)]
    for mart in marts:
        common = ", ".join(f"`{column['name']}`" for column in mart["columns"] if uses[id(column)] > 1)
        sections += [f"## {mart['name']}\n", f"{mart['description']}\nCommon columns: {common}.\n"]
        sections.append(table(column for column in mart["columns"] if uses[id(column)] == 1))
    return "\n".join(sections)


def catalogue_page() -> str:
    lines = [
        "# Catalogue\n",
        "Look up a name that you found in `aq_metrics` or want to use in `aq_gates`.",
        "[Metrics](metrics.md) gives the formulas.",
        "`make generate` writes this page from `aq_lib/catalogue.py`.\n",
        "## Scorecard columns and gates\n",
        "| Name | Comparison | Metric | Built-in limit |\n|---|---|---|---|",
    ]
    for name, headline in catalogue.HEADLINES.items():
        limit = "" if headline.built_in_limit is None else headline.built_in_limit
        lines.append(f"| `{name}` | `{headline.comparison}` | `{headline.metric}` | {limit} |")
    prefixes = (
        f"`{found.gate_prefix}_` for `{name}`"
        for name, found in catalogue.COMPARISONS.items()
        if found.gate_prefix
    )
    lines += [
        "\n## Other gates\n",
        "Every metric below is a gate too. Its plain name means `votes`, or else `best_vs_expert`.",
        "One that is per label takes a label, as in `recall: {spam: 0.9}`.",
        "A prefix picks another comparison:\n",
        *(f"- {prefix}" for prefix in prefixes),
        "\n`worst_judge` stands for a question's lowest-scoring model, of any kind. Only gates have it.",
        "\n## Metrics\n",
        "| Metric | Meaning | Kinds | Range | Comparisons | Alerts watch it in |\n|---|---|---|---|---|---|",
    ]
    for name, metric in catalogue.METRICS.items():
        has_all = set(catalogue.MATRICES) <= set(metric.comparisons)
        others = [f"`{each}`" for each in metric.comparisons if not (has_all and each in catalogue.MATRICES)]
        comparisons = ", ".join(["all with a reference"] * has_all + others)
        watched = ", ".join(f"`{comparison}`" for comparison, each in catalogue.WATCHED if each == name)
        meaning = metric.meaning + " It is per label." * metric.is_per_label
        meaning += " For multi-select it is per option." * metric.is_per_option
        meaning += " A choice needs positions." * metric.needs_scale
        kinds = ", ".join(f"`{kind}`" for kind in metric.kinds if kind != "ordered")
        limits = f"{metric.lowest} to {metric.highest}".replace("inf", "∞")
        lines.append(f"| `{name}` | {meaning} | {kinds} | {limits} | {comparisons} | {watched} |")
    return "\n".join([*lines, ""])
