"""Only `make test-compat` runs this, in an environment that lacks the plugin."""

import pytest

from consumer import consumer
from harness import ROOT, run_dbt, write_profile
from postgres_server import running_postgres


@pytest.fixture
def project(tmp_path):
    return consumer(tmp_path, {"local": str(ROOT)}, aq_annotations="reviews")


def test_postgres_without_the_plugin_gets_the_line_to_run(project):
    with running_postgres() as output:
        write_profile(project, output, "shop")
        refused = run_dbt(project, ["build"], project)
    assert (refused.status("reviews"), refused.status("stg_aq__settings")) == ("success", "error")
    assert f"pip install {project}/dbt_packages/annotation_quality/postgres_plugin" in refused.output
    assert "Traceback" not in refused.output
