"""The committed seeds are the generator's output, and show what the docs say they show."""

import pandas as pd

from make_demo import SEEDS, TUTORIAL, seed_texts, tutorial_texts


def read(name: str, project: str) -> pd.DataFrame:
    rows = pd.read_csv(SEEDS / f"aq_demo_{name}.csv", dtype=str)
    return rows[rows["project"] == project]


def test_seeds_equal_the_generators_output() -> None:
    stale = [name for name, text in seed_texts().items() if (SEEDS / name).read_text("utf-8") != text]
    stale += [name for name, text in tutorial_texts().items() if (TUTORIAL / name).read_text("utf-8") != text]
    assert not stale, "Run `make seeds`."


def test_paper_example_has_the_papers_two_tables() -> None:
    votes = read("annotations", "paper_example")
    yes_votes = (votes["label"] == "Yes").groupby(votes["task_id"]).sum()
    assert yes_votes.value_counts().to_dict() == {5: 5, 4: 5, 3: 20, 2: 30, 1: 60, 0: 880}

    expert = read("expert_labels", "paper_example").set_index("task_id")["label"]
    assert pd.crosstab(yes_votes >= 3, expert).to_numpy().tolist() == [[950, 20], [10, 20]]
