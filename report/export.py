"""Writes every mart to a file, as the macro aq_export does on DuckDB."""

from datetime import UTC, datetime
from pathlib import Path

import duckdb

from aq_lib.spreadsheets import PATTERNS
from report.marts import MARTS, Marts, ReportError, outdated, quoted, unfinished

MANIFEST = "aq_build"


def export(marts: Marts, folder: Path, format: str, allow_stale: bool) -> str:
    stamps = marts.stamps()
    if (start := unfinished(stamps)) and not allow_stale:
        raise ReportError(
            f"{start}, so nothing was exported. "
            "Run dbt build or, to export the marts as they are, pass --allow-stale."
        )
    if missing := [name for name in MARTS if not marts.has(name)]:
        raise ReportError(f"{missing[0]} is not built. Run dbt build first.")
    marts.connection.execute(
        f"""create temp table {MANIFEST}
        (mart text, input text, built_at timestamp, exported_at timestamp, is_current boolean)"""
    )
    now, old = datetime.now(UTC).replace(tzinfo=None, microsecond=0), outdated(stamps)
    for row in sorted(stamps, key=lambda row: row["mart"]):
        is_current = not (row.get("pending") or row["mart"] in old)
        marts.connection.execute(
            f"insert into {MANIFEST} values (?, ?, ?, ?, ?)",
            [row["mart"], row["input"], row["read_at"], now, is_current],
        )
    # All are written before any is replaced, so a full disk leaves the old export whole.
    drafts = {name: folder / f"tmp_{name}.{format}" for name in (*MARTS, MANIFEST)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, draft in drafts.items():
            rows = marts.connection.sql(f"from {name}")
            if format == "csv":
                _without_formulas(rows).write_csv(str(draft), use_tmp_file=False)
            else:
                rows.write_parquet(str(draft), use_tmp_file=False)
        for name, draft in drafts.items():
            draft.replace(folder / f"{name}.{format}")
    except (OSError, duckdb.IOException) as error:
        raise ReportError(f"Cannot write to {folder}.\n{error}") from error
    return (
        f"Wrote {len(MARTS)} marts to {folder}. {MANIFEST}.{format} says when and from what they were built."
    )


def _without_formulas(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    number, formula, disarmed = (
        duckdb.ConstantExpression(PATTERNS[key]) for key in ("number", "formula", "disarmed")
    )
    return rows.project(
        ", ".join(
            f"if(regexp_full_match({name}, {number}), {name}, "
            f"regexp_replace({name}, {formula}, {disarmed}, 'g')) as {name}"
            if str(kind) == "VARCHAR"
            else name
            for name, kind in zip(map(quoted, rows.columns), rows.types, strict=True)
        )
    )
