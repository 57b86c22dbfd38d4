"""The command: `python report`, or `python dbt_packages/annotation_quality/report`."""

import argparse
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def full_path(text: str) -> Path:
    """The command may move to the dbt project's folder."""
    return Path(text).absolute()


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(
        prog="report",
        description="Write the marts as one offline HTML file, export them, or tell the notices.",
    )
    where = made.add_argument_group("where the marts are").add_argument
    where(
        "--database",
        type=Path,
        metavar="FILE",
        help="a DuckDB file ($AQ_DATABASE, annotation_quality.duckdb)",
    )
    where("--schema", metavar="NAME", help="needed only if several of its schemas hold the marts")
    where("--project-dir", type=full_path, metavar="FOLDER", help="a dbt project, to use its profile instead")
    where("--profiles-dir", type=full_path, metavar="FOLDER", help="as for dbt")
    where("--target", metavar="NAME", help="as for dbt")
    where("--vars", metavar="YAML", help="as for dbt, if the project does not parse without them")
    what = made.add_argument_group("what to do").add_argument
    what(
        "--output",
        type=full_path,
        metavar="FILE",
        help="write the page (report.html, if nothing else is asked)",
    )
    what("--export", type=full_path, metavar="FOLDER", help="write each mart to a file")
    what("--format", choices=["parquet", "csv"], default="parquet", help="of the export")
    what("--allow-stale", action="store_true", help="export even if the last build failed")
    what("--notices", action="store_true", help="print the last build's notices, and post to $AQ_WEBHOOK_URL")
    what(
        "--exit-code",
        type=int,
        default=0,
        metavar="N",
        help="dbt's, for --notices to tell of no build",
    )
    what("--project", metavar="NAME", help="hold only this labelling project")
    what("--slice", metavar="COLUMN=VALUE", help="hold only this slice, such as vendor=north")
    what("--delivery", metavar="NAME", help="write only this delivery's page, to send to its vendor")
    return made


def checked(options: argparse.Namespace) -> argparse.Namespace:
    if options.project_dir and (options.database or options.schema):
        sys.exit(
            "With --project-dir the profile says where the marts are. Leave out --database and --schema."
        )
    if not options.project_dir and (options.profiles_dir or options.target or options.vars):
        sys.exit("--profiles-dir, --target and --vars need --project-dir.")
    if options.slice is not None and "=" not in options.slice:
        sys.exit("Write --slice as a column and its value, such as vendor=north.")
    if (options.export and (options.project or options.slice)) or (options.notices and options.slice):
        sys.exit(
            "An export holds all projects and slices, and the notices all slices. Ask for them on their own."
        )
    if options.delivery is not None and (
        options.slice or options.export or options.notices or not options.delivery
    ):
        sys.exit("Give --delivery the name of one, and ask for its page on its own.")
    options.database = options.database or Path(os.environ.get("AQ_DATABASE") or "annotation_quality.duckdb")
    if not (options.output or options.export or options.notices):
        options.output = full_path("report.html")
    if output := options.output:
        if output.is_dir() or output.suffix == ".duckdb" or output.resolve() == options.database.resolve():
            sys.exit(f"{output} is a folder or the database. Give --output the name of an HTML file.")
        if not output.parent.is_dir():
            sys.exit(f"Cannot write {output}: its folder does not exist.")
    return options


def main() -> None:
    options = checked(parser().parse_args())
    # Imported late, so that a missing install gets a message.
    try:
        from report.command import run

        sys.exit("\n".join(run(options)) or None)
    except ModuleNotFoundError as error:
        requirements = ROOT / ("requirements.txt" if error.name == "dbt" else "requirements-report.txt")
        sys.exit(f"The report needs {error.name}. Run: {sys.executable} -m pip install -r {requirements}")


if __name__ == "__main__":
    # Run as a folder, Python puts the folder on the path; the package's imports need its parent.
    sys.path[0] = str(ROOT)
    main()
