"""Writes docs/marts.md from the marts' contracts, so that each column is described once."""

from collections import Counter
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "marts.md"
INTRODUCTION = """# Marts

These tables are the public interface, under enforced contracts; `stg_aq__` and `int_aq__` tables may change.
`make docs` writes this page from `models/marts/_marts.yml`, which also feeds `dbt docs`.
"""


def contracts():
    return yaml.safe_load((ROOT / "models" / "marts" / "_marts.yml").read_text())["models"]


def table(columns):
    rows = [f"| `{column['name']}` | {column['data_type']} | {column['description']} |" for column in columns]
    return "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows, ""])


def page():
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


if __name__ == "__main__":
    PAGE.write_text(page())
