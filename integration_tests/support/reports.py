"""Writes a report with its command, and reads what the page shows."""

import os
import re
import subprocess
import sys

import pandas as pd

from harness import ROOT

VIEWS = [
    *("quality", "leaders", "judges", "deliveries", "changes", "workers", "workers/0", "details", "mistakes"),
    *("tasks", "held", "votes", "controls", "input"),
]
CODE = r"aq_|undefined|NaN|\bnull\b|\[object|\[\[\d|shipped_|fleiss_|_rate\b"


def report(directory, *arguments, **environment):
    """Runs the command from outside the package, as a consumer does."""
    inherited = {name: value for name, value in os.environ.items() if name != "AQ_WEBHOOK_URL"}
    return subprocess.run(
        [sys.executable, ROOT / "report", *map(str, arguments)],
        cwd=directory,
        env=inherited | {"AQ_DATABASE": "", "DO_NOT_TRACK": "1"} | environment,
        capture_output=True,
        encoding="utf-8",
    )


def written(directory, *arguments, name="report.html"):
    run = report(directory, *arguments, "--output", name)
    assert run.returncode == 0, run.stderr
    return directory / name


def rows(page, name):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.locator(f"[data-name='{name}'] tbody tr").evaluate_all(cells)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).first.click()
    return pd.read_csv(download.value.path(), dtype=str, keep_default_na=False, encoding="utf-8-sig")


def content_of(page):
    """The page, less the time at which its build ran and the name of its input."""
    return re.sub(r'"(read_at|input)":("[^"]+"|null)', "", page.read_text())


def go(page, address):
    """Within the open page, as a link does."""
    page.evaluate(
        """address => new Promise(done => {
            if (location.hash.slice(1) === address) done();
            addEventListener("hashchange", () => setTimeout(done));
            location.hash = address;
        })""",
        address,
    )
    return page.locator("main")
