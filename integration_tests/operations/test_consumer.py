"""Someone else's dbt project installs the package and builds it on a table of their own."""

import json
import re
import shutil
import subprocess

import pytest

from consumer import REVIEWS, consumer
from harness import ROOT, run_dbt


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
    built = run_dbt(tmp_path, ["build"], project=project, cold=True).succeeded()

    assert built.metric("default", "votes", "krippendorff_alpha")["value"] == pytest.approx(4 / 9)
    assert built.row("aq_tasks", task_id="3")["verdict"] == "false"
    assert set(built.table("aq_scorecard")["project"]) == {"default"}
    assert "deprecat" not in built.output.lower()
    # Three tasks leave the gates inconclusive, which is the only thing to warn of.
    warnings = [line for line in built.output.splitlines() if "[WARNING]" in line]
    assert [line for line in warnings if not re.search("aq_gates_are_conclusive|Got 2 results", line)] == []

    names = built.query("select table_name from information_schema.tables")["table_name"]
    assert not names.str.contains("demo").any()
    assert list(names[~names.str.match("aq_|stg_aq__|int_aq__")]) == ["reviews"]


def test_naming_no_input_is_an_error_that_spares_the_consumers_models(sources, tmp_path):
    built = run_dbt(tmp_path, ["build"], project=consumer(tmp_path, sources["local"]))
    assert built.returncode != 0
    assert "aq_annotations" in built.output
    assert "Traceback" not in built.output
    assert (built.status("reviews"), built.status("aq_scorecard")) == ("success", "skipped")


def test_a_default_of_views_for_every_package_works(sources, tmp_path):
    settings = consumer(tmp_path, sources["local"], aq_annotations="reviews") / "dbt_project.yml"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"models": {"+materialized": "view"}}))
    built = run_dbt(tmp_path, ["build"], project=tmp_path).succeeded()
    assert built.metric("default", "votes", "krippendorff_alpha")["value"] == pytest.approx(4 / 9)
    kinds = built.query("from information_schema.tables").set_index("table_name")["table_type"]
    assert list(kinds[["reviews", "aq_scorecard", "stg_aq__tasks"]]) == ["VIEW", "BASE TABLE", "BASE TABLE"]


def test_the_input_can_be_another_packages_model(sources, tmp_path):
    other = tmp_path / "other"
    (other / "models").mkdir(parents=True)
    (other / "dbt_project.yml").write_text(json.dumps({"name": "other", "version": "1.0.0"}))
    (other / "models" / "labels.sql").write_text(REVIEWS)
    consumer(tmp_path, sources["local"], aq_annotations="{{ ref('other', 'labels') }}")
    (tmp_path / "packages.yml").write_text(
        json.dumps({"packages": [sources["local"], {"local": str(other)}]})
    )
    run_dbt(tmp_path, ["deps"], project=tmp_path).succeeded()
    built = run_dbt(tmp_path, ["build", "--select", "+aq_input_report"], project=tmp_path).succeeded()
    assert built.outcomes("default") == {"vote": 6}


@pytest.mark.parametrize("command", [["compile"], ["docs", "generate"]])
def test_a_package_that_is_not_set_up_yet_breaks_no_other_command(sources, tmp_path, command):
    run_dbt(tmp_path, command, project=consumer(tmp_path, sources["local"])).succeeded()


def test_a_changed_limit_is_a_modified_state(sources, tmp_path):
    consumer(tmp_path, sources["local"], aq_annotations="reviews", aq_gates={"fleiss_kappa": 0.5})
    run_dbt(tmp_path, ["parse"], project=tmp_path).succeeded()
    shutil.copytree(tmp_path / "target", tmp_path / "state")

    def modified(*options):
        command = ["ls", "--select", "state:modified", "--state", "state", "--output", "name", *options]
        return set(run_dbt(tmp_path, command, project=tmp_path).succeeded().output.split())

    gates = {"int_aq__gates", "aq_gates", "aq_gates_hold"}
    assert not gates & modified()
    assert gates <= modified("--vars", "{aq_gates: {fleiss_kappa: 0.6}}")


def test_a_default_severity_for_all_tests_does_not_disarm_the_gates(sources, tmp_path):
    variables = {"aq_annotations": "reviews", "aq_gates": {"fleiss_kappa": 0.9}, "aq_strict": True}
    settings = consumer(tmp_path, sources["local"], **variables) / "dbt_project.yml"
    project, lenient = json.loads(settings.read_text()), {"+severity": "warn"}
    settings.write_text(json.dumps(project | {"data_tests": lenient}))
    built = run_dbt(tmp_path, ["build"], project=tmp_path)
    assert built.returncode == 1 and "aq_gates_hold has failed" in built.output

    settings.write_text(json.dumps(project | {"data_tests": {"annotation_quality": lenient}}))
    tested = run_dbt(tmp_path, ["test", "--select", "aq_gates_hold"], project=tmp_path)
    assert tested.succeeded().status("aq_gates_hold") == "warn"
