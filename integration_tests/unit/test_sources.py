"""Rules that the project's own files keep."""

import ast
import base64
import io
import re
import zipfile

import pandas as pd
import pytest
import yaml

import generate
from aq_lib import catalogue
from aq_lib.stats.bootstrap import Bootstrap
from aq_lib.stats.estimates import estimates
from harness import ROOT


def sql_in(*folders):
    return "".join(path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.sql"))


def test_generated_files_are_current():
    stale = [path.name for path, text in generate.texts().items() if path.read_text() != text]
    assert stale == [], "Run `make generate`."


def test_the_macro_holds_the_current_library():
    (text,) = re.findall(r"%}([\w+/=]+){%", generate.LIBRARY_MACRO.read_text())
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(text))) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    assert held == generate.library_sources(), "Run `make generate`."


def test_statistics_import_no_engine_and_no_reader():
    imported = {
        part
        for path in (ROOT / "aq_lib" / "stats").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for part in re.findall(r"\w+", ast.unparse(node))
    }
    assert "numpy" in imported
    assert imported & {"engines", "readers", "steps", "duckdb", "pyspark", "dbt"} == set()


def test_each_limit_has_a_reason_and_a_use():
    # Jinja renders a misspelt name as nothing, which can leave SQL that still runs.
    lines = re.findall(r"^ +(\w+): [\d.]+(.*)", (ROOT / "macros/config/limits.sql").read_text(), re.MULTILINE)
    assert [name for name, reason in lines if "#" not in reason] == []
    used = re.findall(r"\blimits(?:\(\))?\.(\w+)", sql_in("models", "macros"))
    assert set(used) == {name for name, _ in lines}


def test_each_finding_has_a_place_in_the_diagnosis_and_in_the_manual():
    folder = ROOT / "models" / "intermediate" / "diagnosis"
    rules = "".join(path.read_text() for path in folder.glob("*_findings.sql"))
    codes = set(re.findall(r"scope_key,\s+'(\w+)'", rules))
    (listed,) = re.findall(
        r"most_urgent_first = (\[.*?\])", (ROOT / "macros/config/findings.sql").read_text(), re.DOTALL
    )
    assert codes == set(ast.literal_eval(listed))
    assert {code for code in codes if f"`{code}`" not in (ROOT / "docs" / "findings.md").read_text()} == set()


def test_each_warning_can_be_accepted_and_is_in_the_manual():
    checks = sql_in("models/staging/checked")
    codes = set(re.findall(r"'(\w+)'(?: as code)?,\s+(?:'(?:doubt|warning|hint)'|case)", checks))
    assert codes == set(re.findall(r"'([a-z_]+)',", (ROOT / "macros/config/warnings.sql").read_text()))
    assert {code for code in codes if f"`{code}`" not in (ROOT / "docs" / "warnings.md").read_text()} == set()


def test_public_macros_are_described():
    described = yaml.safe_load((ROOT / "macros" / "public" / "_public.yml").read_text())["macros"]
    assert {macro["name"] for macro in described} == set(
        re.findall(r"macro ([a-z]\w+)", sql_in("macros/public"))
    )


def test_a_metric_that_the_catalogue_lacks_is_an_error(monkeypatch):
    cells = pd.DataFrame({"unit_key": [1, 2], "reference_key": [1, 2], "assigned_key": [1, 2]})
    cells = cells.assign(scope_key=1, comparison="vote_vs_control", n_tasks=5, n=1)
    names = ["scope_key", "unit_key", "label_key", "verdict_key", "n_tasks", "n_votes", "n_task_votes"]
    classes = pd.DataFrame({"scope_key": 1, "label_key": [1, 2], "scale_rank": None})
    monkeypatch.delitem(catalogue.METRICS, "mcc")
    with pytest.raises(LookupError, match="mcc of vote_vs_control"):
        estimates(cells, pd.DataFrame(columns=names, dtype=int), classes, Bootstrap(), beta=2)
