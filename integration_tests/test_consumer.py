"""Someone else's dbt project installs the package and builds it on a table of their own."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, run_dbt

PROFILE = """
shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: "{{ env_var('AQ_DATABASE') }}"}
"""
REVIEWS = """
select * from (values (1, 'ann', true), (1, 'bob', false), (2, 'ann', true), (2, 'bob', true),
    (3, 'ann', false), (3, 'bob', false)) as reviews (task, worker, label)
"""


def consumer(directory: Path, package: dict[str, str], **variables: str) -> Path:
    """Writes a project and installs the package. JSON is YAML too."""
    project = {"name": "shop", "version": "1.0.0", "profile": "shop", "vars": variables}
    (directory / "models").mkdir()
    (directory / "models" / "reviews.sql").write_text(REVIEWS)
    (directory / "dbt_project.yml").write_text(json.dumps(project))
    (directory / "packages.yml").write_text(json.dumps({"packages": [package]}))
    (directory / "profiles.yml").write_text(PROFILE)
    run_dbt(directory, ["deps"], project=directory).succeeded()
    return directory


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Entries for packages.yml. The repository is a fresh one, so that uncommitted work is tested too."""
    repository = tmp_path_factory.mktemp("remote") / "annotation_quality"
    leftovers = shutil.ignore_patterns(".git", ".venv", "*cache*", "target", "logs", "*.duckdb*")
    shutil.copytree(ROOT, repository, ignore=leftovers)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Release"], ["tag", "v1"]):
        subprocess.run([*git, *command], cwd=repository, check=True, capture_output=True)
    return {"local": {"local": str(ROOT)}, "git": {"git": repository.as_uri(), "revision": "v1"}}


@pytest.mark.parametrize("source", ["local", "git"])
def test_builds_on_the_consumers_model(sources, tmp_path, source):
    project = consumer(tmp_path, sources[source], aq_annotations="reviews")
    built = run_dbt(tmp_path, ["build"], project=project).succeeded()

    assert built.metric("default", "votes", "krippendorff_alpha")["value"] == pytest.approx(4 / 9)
    assert built.row("aq_tasks", task_id="3")["verdict"] == "false"
    assert set(built.table("aq_scorecard")["project"]) == {"default"}
    assert "deprecat" not in built.output.lower()
    assert "[WARNING]" not in built.output

    names = built.query("select table_name from information_schema.tables")["table_name"]
    assert not names.str.contains("demo").any()
    assert list(names[~names.str.match("aq_|stg_aq__|int_aq__")]) == ["reviews"]


def test_naming_no_input_is_an_error_that_spares_the_consumers_models(sources, tmp_path):
    built = run_dbt(tmp_path, ["build"], project=consumer(tmp_path, sources["local"]))
    assert built.returncode != 0
    assert "aq_annotations" in built.output
    assert "Traceback" not in built.output
    assert (built.status("reviews"), built.status("aq_scorecard")) == ("success", "skipped")
