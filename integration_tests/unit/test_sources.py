"""Rules that the project's own files keep."""

import ast
import base64
import hashlib
import io
import re
import zipfile

import pandas as pd
import pytest
import yaml

import aq_lib
import generate
from aq_lib import catalogue
from aq_lib.checks.problem import WARNING_CODES
from aq_lib.review.findings import MOST_URGENT_FIRST
from aq_lib.stats.bootstrap import Bootstrap
from aq_lib.stats.estimates import estimates
from harness import ROOT


def sql_in(*folders):
    return "".join(path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.sql"))


def test_generated_files_are_current():
    stale = [path.name for path, text in generate.texts().items() if path.read_text() != text]
    assert stale == [], "Run `make generate`."


def test_the_macro_holds_the_current_library():
    text, digest = re.findall(r"%}([\w+/=]+){%", generate.LIBRARY_MACRO.read_text())
    assert hashlib.sha256(text.encode()).hexdigest() == digest
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(text))) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    assert held == generate.library_sources(), "Run `make generate`."


def python_in(*folders):
    return "".join(
        path.read_text() for folder in folders for path in (ROOT / "aq_lib" / folder).rglob("*.py")
    )


@pytest.mark.parametrize("folder", ["stats", "kinds", "review", "checks", "vocabulary"])
def test_methods_and_rules_import_no_engine_and_no_reader(folder):
    imported = {
        part
        for path in (ROOT / "aq_lib" / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for part in re.findall(r"\w+", ast.unparse(node))
    }
    assert "typing" in imported
    assert imported & {"engines", "readers", "steps", "duckdb", "pyspark", "dbt"} == set()


def test_sql_and_jinja_keep_to_their_budget():
    assert sql_in("models", "macros", "tests").count("\n") <= 7000


def test_only_one_file_reaches_into_dbt():
    private = re.compile(r"adapter\.(config|connections)|\.manifest|config_call_dict")
    files = (path for folder in ("models", "macros", "tests") for path in (ROOT / folder).rglob("*.sql"))
    assert [path.name for path in files if private.search(path.read_text())] == ["dbt_internals.sql"]


def test_no_shared_rule_names_a_kind():
    named = re.findall(
        r"[\"'](?:choice|rating|multi_select|pairwise|spans)[\"']",
        python_in("review", "checks", "vocabulary"),
    )
    assert named == []


def test_no_table_that_the_build_writes_is_listed_as_retired():
    names = {
        path.stem for folder in ("models", "python_models") for path in (ROOT / folder).rglob("*_aq__*.*")
    }
    retired = set(generate.declarations()["retired_tables"])
    assert "int_aq__estimates" in retired and retired & names == set()


def test_each_limit_has_a_reason_and_a_use():
    text = (ROOT / "aq_lib" / "limits.py").read_text()
    names = set(re.findall(r"^([A-Z_]+) = ", text, re.MULTILINE))
    explained = re.findall(r"^([A-Z_]+) = .*#|^#.*\n([A-Z_]+) = ", text, re.MULTILINE)
    assert names == {beside or below for beside, below in explained}
    in_sql = {name.upper() for name in generate.declarations()["limits"]}
    assert names == in_sql | set(re.findall(r"\blimits\.([A-Z_]+)", python_in(".")))


def test_each_finding_has_a_place_in_the_diagnosis_and_in_the_manual():
    codes = set(re.findall(r'Finding\(\s*"(\w+)"', python_in("review", "kinds", "leaderboards")))
    assert codes == set(MOST_URGENT_FIRST)
    assert {
        code for code in codes if f"`{code}`" not in (ROOT / "docs" / "reference" / "findings.md").read_text()
    } == set()


def test_each_warning_can_be_accepted_and_is_in_the_manual():
    codes = set(re.findall(r'Problem\(\s*"(\w+)",(?!\s*ERROR,)', python_in("checks", "kinds")))
    codes |= {f"{side}_label_unused" for side in ("control", "expert", "judge")}
    assert codes == set(WARNING_CODES)
    assert {
        code for code in codes if f"`{code}`" not in (ROOT / "docs" / "reference" / "warnings.md").read_text()
    } == set()


def test_public_macros_are_described():
    described = yaml.safe_load((ROOT / "macros" / "public" / "_public.yml").read_text())["macros"]
    assert {macro["name"] for macro in described} == set(
        re.findall(r"macro ([a-z]\w+)", sql_in("macros/public"))
    )


def test_a_metric_that_the_catalogue_lacks_is_an_error(monkeypatch):
    cells = pd.DataFrame({"unit_key": [1, 2], "reference_key": [1, 2], "assigned_key": [1, 2]})
    cells = cells.assign(scope_key=1, comparison="vote_vs_control", n_tasks=5, n=1, weight=1, bundle=None)
    names = [
        "scope_key",
        "unit_key",
        "label_key",
        "verdict_key",
        "n_tasks",
        "n_votes",
        "n_task_votes",
        "round",
        "bundle",
    ]
    classes = pd.DataFrame({"scope_key": 1, "label_key": [1, 2], "scale_rank": None})
    monkeypatch.delitem(catalogue.METRICS, "mcc")
    with pytest.raises(LookupError, match="mcc of vote_vs_control"):
        estimates(cells, pd.DataFrame(columns=names, dtype=int), classes, Bootstrap(), beta=2)


def test_the_library_has_the_packages_version():
    assert yaml.safe_load((ROOT / "dbt_project.yml").read_text())["version"] == aq_lib.VERSION
