"""Does what the command line asks, on marts that are opened once."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import duckdb

from report import content, delivery, export, marts, notices, page, project
from report.marts import Marts, ReportError

ADDRESS = "AQ_WEBHOOK_URL"
# With these exit codes, dbt has left a record of its build.
AFTER_A_BUILD = (0, 1)


def run(options: Namespace) -> Iterator[str]:
    """Gives the errors. One part's error does not hold up the others."""
    is_built = options.exit_code in AFTER_A_BUILD
    if options.notices and ADDRESS in os.environ and not _address():
        yield f"${ADDRESS} is empty, so nothing was posted. Set it to the webhook's address, or unset it."
    if options.notices and not is_built:
        try:
            for text in notices.tell_of_no_build(options.exit_code, _address()):
                print(text, end="\n\n", flush=True)
        except ReportError as error:
            yield str(error)
    parts = [(options.notices and is_built, _tell), (options.output, _write_page), (options.export, _export)]
    try:
        with _opened(options) as found:
            for part in (part for is_asked, part in parts if is_asked):
                try:
                    part(found, options)
                except ReportError as error:
                    yield str(error)
                except duckdb.Error as error:
                    yield f"The marts are incomplete or out of date. Run `dbt build`.\n{error}"
            if (options.output or options.export) and (warning := marts.outdated_warning(found.stamps())):
                print(warning, file=sys.stderr)
    except ReportError as error:
        yield str(error)


def _address() -> str:
    return os.environ.get(ADDRESS, "").strip()


def _opened(options: Namespace) -> AbstractContextManager[Marts]:
    is_written = options.notices and bool(_address())
    if not options.project_dir:
        return marts.opened(options.database, options.schema, is_written)
    tables = [
        marts.STAMPS,
        "aq_scorecard",
        *(notices.TABLES if options.notices else ()),
        *(
            delivery.TABLES
            if options.delivery
            else content.tables(options.slice is not None)
            if options.output
            else ()
        ),
        *(marts.MARTS if options.export else ()),
    ]
    given = {"--profiles-dir": options.profiles_dir, "--target": options.target, "--vars": options.vars}
    for_dbt = [str(part) for pair in given.items() if pair[1] for part in pair]
    return project.opened(options.project_dir, for_dbt, list(dict.fromkeys(tables)), is_written)


def _tell(found: Marts, options: Namespace) -> None:
    for text in notices.tell(found, options.project, _address()):
        print(text, end="\n\n", flush=True)


def _write_page(found: Marts, options: Namespace) -> None:
    column, equals, value = (options.slice or "").partition("=")
    limit = content.Limit(options.project, (column, value) if equals else None)
    if not found.has("aq_scorecard"):
        raise ReportError("The database holds no scorecard. Run a full `dbt build` first.")
    if options.delivery:
        html = delivery.render(found, options.delivery, options.project)
    else:
        html = page.render(content.read(found.connection, limit), found.stamps(), limit)
    try:
        _write_atomically(options.output, html)
    except OSError as error:
        raise ReportError(f"Cannot write {options.output}: {error.strerror}.") from error
    print(f"Wrote {options.output}")


def _export(found: Marts, options: Namespace) -> None:
    print(export.export(found, options.export, options.format, options.allow_stale))


def _write_atomically(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
