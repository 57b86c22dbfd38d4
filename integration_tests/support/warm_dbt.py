"""Runs dbt's command line in a fork of a process that has run it once, which halves a small build."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

FORKS = multiprocessing.get_context("forkserver")
# The server imports from the working directory, and not from the tests' path.
FORKS.set_forkserver_preload(["dbt.cli.main", "duckdb", "pandas", "integration_tests.support.warm_caches"])


def run(arguments: Sequence[str], project: Path, environment: Mapping[str, str]) -> tuple[int, str]:
    """The exit code, and all that was printed."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as output:
        process = FORKS.Process(target=_main, args=(arguments, project, environment, output.name))
        process.start()
        process.join()
        assert process.exitcode is not None
        return process.exitcode, output.read()


def _main(arguments: Sequence[str], project: Path, environment: Mapping[str, str], output: str) -> None:
    from dbt.cli.main import cli

    os.chdir(project)
    os.environ.update(environment)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), stream.fileno())
    sys.argv = ["dbt", *arguments]
    cli()
