"""What users wrote and stored with a release still works. Only `make test-upgrade` runs this."""

import io
import subprocess
import tarfile

import pandas as pd
import pytest

from cases import MARTS, votes
from harness import ROOT, build, run_dbt

RELEASE = "efbfa71"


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
        pd.testing.assert_frame_equal(found, released, rtol=0, atol=1e-9, obj=name)


@pytest.mark.parametrize("mart", MARTS)
def test_a_mart_builds_alone_on_a_new_database(tmp_path, mart):
    built = build(tmp_path, ["build", "--select", f"+{mart}"], aq_annotations=votes("aa,ab,bb"))
    assert built.succeeded().status(mart) == "success"
