"""Simulated work of any kind. A new kind adds one function here, and the common checks then run on it."""

import json

import numpy as np
import pandas as pd

COLOURS = ["red", "green", "Grün", 'it\'s "blue"']


def _spans(rng):
    starts = 10 * np.sort(rng.choice(30, 3, replace=False))
    spans = [[start, start + 4, COLOURS[rng.integers(4)]] for start in starts.tolist()]
    return json.dumps(spans, ensure_ascii=False, separators=(",", ":"))


# Each draws one answer, written as the marts show it.
DRAWS = {
    "choice": lambda rng: COLOURS[rng.integers(4)],
    "rating": lambda rng: str(rng.integers(1, 8)),
    "multi_select": lambda rng: "|".join(sorted(rng.choice(COLOURS, rng.integers(1, 4), replace=False))),
    "pairwise": lambda rng: ["left", "right", "tie"][rng.integers(3)],
    "spans": _spans,
}


def simulate_kind(kind, care, tasks, votes, seed=0):
    """Answers and truth. Worker n gives the truth with the chance `care[n]`, and otherwise guesses."""
    rng, draw = np.random.default_rng(seed), DRAWS[kind]
    truth = pd.DataFrame(
        {"task_id": [f"t{n}" for n in range(tasks)], "label": [draw(rng) for _ in range(tasks)]}
    )
    rows = [
        (
            task,
            f"w{worker}",
            label if rng.random() < care[worker] else draw(rng),
            f"m{n % 5}",
            f"m{5 + n % 3}",
        )
        for n, (task, label) in enumerate(truth.to_numpy())
        for worker in rng.choice(len(care), votes, replace=False)
    ]
    answers = pd.DataFrame(rows, columns=["task_id", "worker_id", "label", "left", "right"])
    return answers.assign(question=kind), truth.assign(question=kind)
