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
    parser.add_argument("--project", metavar="NAME", help="hold only this project")
    parser.add_argument("--slice", metavar="COLUMN=VALUE", help="hold only this slice, such as vendor=north")
    options = parser.parse_args()
    column, equals, value = (options.slice or "").partition("=")
    if options.slice is not None and not equals:
        sys.exit("Write --slice as a column and its value, such as vendor=north.")
    if options.output.is_dir() or options.output.resolve() == options.database.resolve():
        sys.exit(f"{options.output} is a folder or the database. Give --output the name of an HTML file.")
    if not options.output.parent.is_dir():
        sys.exit(f"Cannot write {options.output}: its folder does not exist.")

    # Imported late, so that a missing install gets a message.
    try:
        from report import content, marts, page

        limit = content.Limit(options.project, (column, value) if equals else None)
        with marts.opened(options.database, options.schema) as connection:
            questions, stamps = content.read(connection, limit), marts.stamps(connection)
    except ModuleNotFoundError as error:
        requirements = ROOT / "requirements-report.txt"
        sys.exit(f"The report needs {error.name}. Run: {sys.executable} -m pip install -r {requirements}")
    except marts.UnreadableError as error:
        sys.exit(str(error))
    html = page.render(questions, stamps, limit)
    try:
        write_atomically(options.output, html)
    except OSError as error:
        sys.exit(f"Cannot write {options.output}: {error.strerror}.")
    print(f"Wrote {options.output}")
    if warning := marts.outdated_warning(stamps):
        print(warning, file=sys.stderr)


if __name__ == "__main__":
    # Run as a folder, Python puts the folder on the path; the package's imports need its parent.
    sys.path[0] = str(ROOT)
    main()
