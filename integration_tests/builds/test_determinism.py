"""Row order, thread count and other projects change nothing, intervals included."""

import pandas as pd
import pytest

from cases import MARTS, OF_THE_RUN, projects, random_project
from engines import AGE_GATE, AWKWARD_SETTINGS, awkward_inputs, with_designs
from harness import build

INPUTS, SETTINGS = with_designs(awkward_inputs(200)), AWKWARD_SETTINGS | AGE_GATE


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("ordered"), **INPUTS, **SETTINGS)


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    # The stranger sorts first, and shares task ids and labels with the others.
    answers, labels = (rows.replace({"a": "c1", "b": "c2"}) for rows in random_project(7, [0.2] * 5, (1, 5)))
    stranger = {"aq_annotations": answers, "aq_expert_labels": labels}
    inputs = INPUTS | {
        name: pd.concat([INPUTS[name], projects({"a_stranger": rows}).assign(criterion="label")])
        for name, rows in stranger.items()
    }
    shuffled = {name: rows.sample(frac=1, random_state=0).iloc[:, ::-1] for name, rows in inputs.items()}
    return build(tmp_path_factory.mktemp("shuffled"), ("build", "--threads", "4"), **shuffled, **SETTINGS)


@pytest.mark.parametrize("mart", MARTS)
def test_mart_is_the_same(built, rebuilt, mart):
    first, second = (
        rows.drop(columns=OF_THE_RUN, errors="ignore").reset_index(drop=True)
        for rows in (built.table(mart), rebuilt.table(mart).query("project != 'a_stranger'"))
    )
    assert len(first) > 0
    pd.testing.assert_frame_equal(first, second, rtol=0, atol=1e-9)
