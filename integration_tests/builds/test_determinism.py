"""Row order, thread count and other projects change nothing, intervals included."""

import pandas as pd
import pytest

from cases import MARTS, RANDOM_INPUTS, projects, random_project, stack
from harness import build


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    # The stranger sorts first and shares task ids, worker ids and labels with the others.
    answers, labels = random_project(7, [0.2] * 5, (1, 5))
    stranger = {"aq_annotations": answers, "aq_expert_labels": labels}
    inputs = RANDOM_INPUTS | {
        name: stack(RANDOM_INPUTS[name], projects({"a_stranger": rows})) for name, rows in stranger.items()
    }
    shuffled = {name: rows.sample(frac=1, random_state=0).iloc[:, ::-1] for name, rows in inputs.items()}
    return build(tmp_path_factory.mktemp("shuffled"), ("build", "--threads", "4"), **shuffled).succeeded()


@pytest.mark.parametrize("mart", MARTS)
def test_mart_is_the_same(random_build, rebuilt, mart):
    first = random_build.table(mart)
    second = rebuilt.table(mart).query("project != 'a_stranger'").reset_index(drop=True)
    assert len(first) > 0 or mart in ["aq_input_warnings", "aq_rankings", "aq_slices", "aq_spans"]
    pd.testing.assert_frame_equal(first, second, rtol=0, atol=1e-9)
