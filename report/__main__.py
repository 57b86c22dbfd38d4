"""The command: `python report`, or `python dbt_packages/annotation_quality/report`."""

import argparse
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def write_atomically(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="report", description="Write the marts as one offline HTML file.")
    parser.add_argument(
        "--database",
        type=Path,
        metavar="FILE",
        default=os.environ.get("AQ_DATABASE") or "annotation_quality.duckdb",
        help="the DuckDB file (default: $AQ_DATABASE, then annotation_quality.duckdb)",
    )
    parser.add_argument("--schema", metavar="NAME", help="needed only if several schemas hold the marts")
    parser.add_argument("--output", type=Path, metavar="FILE", default="report.html", help="(report.html)")
    options = parser.parse_args()
    if options.output.is_dir() or options.output.resolve() == options.database.resolve():
        sys.exit(f"{options.output} is a folder or the database. Give --output the name of an HTML file.")
    if not options.output.parent.is_dir():
        sys.exit(f"Cannot write {options.output}: its folder does not exist.")

    # Imported late, so that a missing install gets a message and a wrong path does not wait for Altair.
    try:
        from report import marts

        projects, stamps = marts.read(options.database, options.schema)
        from report import page
    except ModuleNotFoundError as error:
        requirements = ROOT / "requirements-report.txt"
        sys.exit(f"The report needs {error.name}. Run: {sys.executable} -m pip install -r {requirements}")
    except marts.UnreadableError as error:
        sys.exit(str(error))
    html = page.render(projects, stamps)
    try:
        write_atomically(options.output, html)
    except OSError as error:
        sys.exit(f"Cannot write {options.output}: {error.strerror}.")
    print(f"Wrote {options.output}")
    if warning := page.outdated_warning(stamps):
        print(warning, file=sys.stderr)


if __name__ == "__main__":
    # Run as a folder, Python puts the folder on the path; the package's imports need its parent.
    sys.path[0] = str(ROOT)
    main()
