"""The model of multi-select answers: Dawid-Skene, with each option as a question of yes or no.

Each worker and task thus stands once for every option. A worker's key for an option is `worker_key * SLOTS`
plus the option's place. What a worker does on all options together tells much of what they do on a rare one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ..arrays import Columns, Flags, Floats, Ints, totals
from ..dawid_skene.batches import Batch, batches_of
from ..dawid_skene.cells import ABILITY_PRIOR_ANSWERS, Cells
from ..dawid_skene.fit import fit_cells
from ..sums import named_totals
from .answers import Answers

# More than max_options in macros/config/limits.sql.
SLOTS = 256
# The label key of the option that stands in where nobody has ticked any.
NO_OPTION = 0
# Imagined answers that pull a worker's habit on one option towards their habit on all. It did best in
# simulations, and on public single labels taken as options it does as well as 1 or 3.
OPTION_PRIOR_ANSWERS = 10


class TickCells(Cells):
    """A worker has two habits over all options: how many of the true ones they tick, and how many others."""

    def __init__(self, keys: Ints, workers: pd.DataFrame) -> None:
        super().__init__(keys, workers)
        self.strength = np.full(len(keys), float(OPTION_PRIOR_ANSWERS))
        self.habit = pd.factorize(self.worker // SLOTS * 2 + self.true)[0]

    def prior_likelihood(self, counts: Floats) -> Floats:
        right = counts * self.is_right
        pooled = (totals(self.pooled_row, right) + 1.5) / (totals(self.pooled_row, counts) + 2)
        n = totals(self.habit, counts)
        expected = (totals(self.habit, counts * pooled) + 1e-6 * pooled) / (n + 1e-6)
        own = (totals(self.habit, right) + ABILITY_PRIOR_ANSWERS * expected) / (n + ABILITY_PRIOR_ANSWERS)
        odds = pooled / (1 - pooled) * own / (1 - own) * (1 - expected) / expected
        return np.asarray(np.where(self.is_right, odds, 1) / (1 + odds))


@dataclass(frozen=True)
class OptionSets:
    """A question's options in the order of their labels, and which of them each set ticks.

    >>> rows = pd.DataFrame({"label_key": [2, 1, 2], "label": ["b", "a", "b"], "set_key": [8, 9, 9]})
    >>> OptionSets.of(rows).ticks(np.array([9, 7, 8])).tolist()
    [[True, True], [False, False], [False, True]]
    """

    label_keys: Ints
    labels: list[str]
    set_keys: pd.Index
    # [set, option], and a last row without ticks for the empty set, which has no row of its own.
    table: Flags

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        """`rows` has a row per option and set that ticks it; `set_key` is NULL for an option in no set."""
        options = rows.drop_duplicates("label_key").sort_values("label")
        label_keys, ticked = options["label_key"].to_numpy(np.int64), rows.dropna(subset="set_key")
        sets, set_keys = pd.factorize(ticked["set_key"].astype("int64"))
        table = np.zeros((len(set_keys) + 1, len(options)), bool)
        table[sets, pd.Index(label_keys).get_indexer(pd.Index(ticked["label_key"]))] = True
        return cls(label_keys, options["label"].tolist(), set_keys, table)

    def ticks(self, keys: Ints) -> Flags:
        return self.table[self.set_keys.get_indexer(pd.Index(keys))]

    def worker_keys(self, workers: Ints) -> Ints:
        """[worker, option]"""
        return workers.astype(np.int64)[:, None] * SLOTS + np.arange(len(self.labels))


def option_sets(rows: pd.DataFrame) -> dict[int, OptionSets]:
    return {
        int(found["question_key"].iloc[0]): OptionSets.of(found) for _, found in rows.groupby("question_key")
    }


def as_choices(answers: Answers, sets: OptionSets) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The votes and the tasks that the model takes. Task keys count along [task, option]."""
    tasks, ticks, k = answers.tasks, sets.ticks(answers["label_key"]), len(sets.labels)
    votes = {
        "task_key": tasks.of_row[:, None] * k + np.arange(k),
        "worker_key": sets.worker_keys(answers["worker_key"]),
        "given_class": ticks.astype(np.int8),
    }
    first = answers.where(tasks.starts)
    known = np.where(first["is_known"][:, None], sets.ticks(first["truth_key"]), np.nan)
    truths: Columns = {
        "task_key": np.arange(known.size),
        "verdict_class": (2 * tasks.sum(ticks) > tasks.sizes[:, None]).astype(np.int8),
        "known_class": known,
        "sample_class": np.where(first["is_sampled"][:, None], known, np.nan),
        "is_audited": first["is_audited"].repeat(k),
        "n_classes": np.full(known.size, 2),
    }
    return (
        pd.DataFrame({name: column.ravel() for name, column in votes.items()}),
        pd.DataFrame({name: np.ravel(column) for name, column in truths.items()}),
    )


def fit_options(
    blocks: Blocks[list[Answers]], questions: dict[int, OptionSets], workers: pd.DataFrame, tempering: float
) -> pd.DataFrame:
    """The rows of `fit_cells`, each with its `question_key`."""

    def batches(parts: list[Answers]) -> list[Batch]:
        votes = (part.where(part["is_as_submitted"]) for part in parts if part.question in questions)
        return [
            batch
            for part in votes
            if len(part)
            for batch in batches_of(*as_choices(part, questions[part.question]))
        ]

    def control_cells(parts: list[Answers]) -> Iterator[tuple[int, pd.DataFrame]]:
        for part in parts:
            if part.question in questions:
                yield part.question, _control_cells(part, questions[part.question])

    controls = named_totals(blocks, control_cells)
    if not controls:
        return pd.DataFrame()
    per_option = []
    for key, sets in questions.items():
        keys = sets.worker_keys(workers.loc[workers["question_key"] == key, "worker_key"].to_numpy())
        options = np.tile(key * SLOTS + np.arange(len(sets.labels)), len(keys))
        per_option.append(pd.DataFrame({"worker_key": keys.ravel(), "question_key": options, "n_classes": 2}))
    no_mixes = pd.DataFrame(columns=["worker_key", "class_index", "share"])
    cells = fit_cells(
        blocks.map(batches),
        pd.concat(controls.values()).reset_index(),
        pd.concat(per_option),
        no_mixes,
        tempering,
        TickCells,
    )
    if cells.empty:
        return cells
    return cells.assign(
        question_key=(cells["worker_key"] // SLOTS).map(workers.set_index("worker_key")["question_key"])
    )


def _control_cells(answers: Answers, sets: OptionSets) -> pd.DataFrame:
    controls = answers.where(answers["is_control"] & answers["is_known"])
    cells = {
        "worker_key": sets.worker_keys(controls["worker_key"]),
        "given_class": sets.ticks(controls["label_key"]),
        "true_class": sets.ticks(controls["truth_key"]),
    }
    rows = pd.DataFrame({name: column.ravel().astype(np.int64) for name, column in cells.items()})
    return rows.value_counts().to_frame("n")
