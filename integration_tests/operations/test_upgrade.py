"""What users wrote and stored with a release still works. Only `make test-operations` runs this."""

import io
import subprocess
import tarfile

import pandas as pd
import pytest

from cases import MARTS, votes
from harness import ROOT, build, run_dbt

RELEASE = "efbfa71"
# What later versions have corrected. The demo has an audit, which moves the best labels.
CORRECTED_COLUMNS = {
    "aq_scorecard": ["status", "diagnosis", "advice"],
    "aq_tasks": ["best_label", "best_label_probability"],
    "aq_workers": [
        "estimated_accuracy",
        "estimated_accuracy_ci_low",
        "estimated_accuracy_ci_high",
        "action_reason",
    ],
}
OTHER_ROWS = {
    "aq_confusion": "comparison == 'best_vs_expert'",
    "aq_metrics": "comparison == 'best_vs_expert'",
    "aq_gates": "gate == 'shipped_accuracy'",
    "aq_queue": "queue in ['relabel', 'worker_review']",
}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """The release's marts of the demo, and this version's build over the same database."""
    code, directory = tmp_path_factory.mktemp("release"), tmp_path_factory.mktemp("upgrade")
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(code, filter="data")
    released = run_dbt(directory, ["build"], code).succeeded()
    marts = {path.stem: released.table(path.stem) for path in (code / "models" / "marts").glob("*.sql")}
    return marts, run_dbt(directory, ["build"]).succeeded()


def test_the_released_marts_keep_their_rows_and_columns(builds):
    marts, upgraded = builds
    assert len(marts) == 14
    for name, released in marts.items():
        found = upgraded.query(f"select {', '.join(released)} from {name} order by all")
        kept = (
            rows.query(f"not ({OTHER_ROWS[name]})") if name in OTHER_ROWS else rows
            for rows in (found, released)
        )
        both = (rows.drop(columns=CORRECTED_COLUMNS.get(name, [])).reset_index(drop=True) for rows in kept)
        pd.testing.assert_frame_equal(*both, rtol=0, atol=1e-9, obj=name)


@pytest.mark.parametrize("mart", MARTS)
def test_a_mart_builds_alone_on_a_new_database(tmp_path, mart):
    built = build(tmp_path, ["build", "--select", f"+{mart}"], aq_annotations=votes("aa,ab,bb"))
    assert built.succeeded().status(mart) == "success"
