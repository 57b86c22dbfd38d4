"""Runs the tutorial's commands in a copy of the package, and checks what it says they print."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd

from harness import ROOT


def test_the_tutorial_does_what_it_says(tmp_path):
    folder = tmp_path / "package"
    shutil.copytree(
        ROOT,
        folder,
        ignore=shutil.ignore_patterns(".*", "target", "logs", "*.duckdb", "integration_tests", "__pycache__"),
    )
    (folder / ".venv").symlink_to(Path(sys.executable).parents[1])
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("AQ_", "DBT_"))
    } | {"DO_NOT_TRACK": "1"}
    blocks, printed = (
        re.findall(r"^```(sh|text)\n(.*?)^```", (ROOT / "docs" / "tutorial.md").read_text(), re.M | re.S),
        "",
    )
    assert [language for language, _ in blocks] == ["sh", "text"] * 4
    for language, text in blocks:
        if language == "sh":
            run = subprocess.run(
                ["sh", "-ec", text], cwd=folder, env=environment, capture_output=True, text=True
            )
            assert run.returncode == 0, run.stdout + run.stderr
            printed = " ".join((run.stdout + run.stderr).split()).replace(str(folder), "…")
        else:
            assert [line for line in text.splitlines() if line not in printed] == [], printed
    shipped = pd.read_csv(folder / "export" / "aq_tasks.csv").merge(
        pd.read_csv(ROOT / "examples" / "tutorial" / "right_answers.csv")
    )
    assert len(shipped) == 600 and (shipped["best_label"] == shipped["label"]).mean() > 0.85
