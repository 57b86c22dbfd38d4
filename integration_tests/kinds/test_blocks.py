"""Inputs of test size fit in one block. Cut into many, they must give every Python model the same rows."""

import runpy
from types import SimpleNamespace

import duckdb
import pytest

from aq_lib.engines import base
from engines import AWKWARD_SETTINGS, assert_same_rows, awkward_inputs
from harness import ROOT, build

MODELS = sorted(path for folder in ("kinds", "truth") for path in ROOT.glob(f"python_models/{folder}/*.py"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("blocks"), **awkward_inputs(200), **AWKWARD_SETTINGS)


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_small_blocks_give_the_rows_of_one(built, path, monkeypatch):
    monkeypatch.setattr(base, "TASKS_PER_BLOCK", 70)
    with duckdb.connect(built.database, read_only=True) as session:
        found = runpy.run_path(path)["model"](SimpleNamespace(ref=session.table), session).df()
        expected = session.table(path.stem).df()
    assert len(expected) > 0
    assert_same_rows(found, expected)
