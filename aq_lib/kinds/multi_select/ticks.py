"""The model of multi-select answers: Dawid-Skene, with each option as a question of yes or no.

Each worker and task thus stands once for every option. A worker's key for an option is `worker_key * SLOTS`
plus the option's place. What a worker does on all options together tells much of what they do on a rare one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...figures import Label
from ...stats.arrays import Columns, Flags, Floats, Ints, totals
from ...stats.dawid_skene.batches import Batch, batches_of
from ...stats.dawid_skene.cells import ABILITY_PRIOR_ANSWERS, Cells, numbered
from ...stats.dawid_skene.fit import fit_cells
from ...stats.sums import named_totals
from ...vocabulary.text import NOTHING
from ..graded.answers import Answers
from ..graded.model import NO_LABEL

# More than limits.MAX_OPTIONS.
SLOTS = 256
# Imagined answers that pull a worker's habit on one option towards their habit on all. It did best in
# simulations, and on public single labels taken as options it does as well as 1 or 3.
OPTION_PRIOR_ANSWERS = 10


class TickCells(Cells):
    """A worker has two habits over all options: how many of the true ones they tick, and how many others."""

    def __init__(self, keys: Ints, workers: pd.DataFrame) -> None:
        super().__init__(keys, workers)
        self.habit = numbered(self.worker // SLOTS, self.true)

    def strength(self) -> Floats:
        return np.full(len(self.keys), float(OPTION_PRIOR_ANSWERS))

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

    >>> sets = OptionSets.of([Label(2, "B", "b"), Label(1, "A", "a")], {7: "(none)", 8: "b", 9: "a|b"})
    >>> sets.ticks(np.array([9, 7, 8])).tolist()
    [[True, True], [False, False], [False, True]]
    """

    label_keys: Ints
    labels: list[str]
    set_keys: pd.Index
    # [set, option], and a last row without ticks for a truth that is not known.
    table: Flags

    @classmethod
    def of(cls, options: Sequence[Label], sets: Mapping[int, str]) -> Self:
        """`sets` gives each one's `match_text`."""
        options = sorted(options, key=lambda option: option.label) or [Label(NO_LABEL, NOTHING)]
        places = {as_member(option.match_text): place for place, option in enumerate(options)}
        table = np.zeros((len(sets) + 1, len(options)), bool)
        for row, text in enumerate(sets.values()):
            table[row, [places[name] for name in text.split("|") if name != NOTHING]] = True
        keys = np.array([option.label_key for option in options])
        return cls(keys, [option.label for option in options], pd.Index(list(sets)), table)

    def ticks(self, keys: Ints) -> Flags:
        return self.table[self.set_keys.get_indexer(pd.Index(keys))]

    def worker_keys(self, workers: Ints) -> Ints:
        """[worker, option]"""
        return workers.astype(np.int64)[:, None] * SLOTS + np.arange(len(self.labels))


def as_member(match_text: str) -> str:
    """An option in the `match_text` of a set, which has a bar between them."""
    return match_text.replace("|", "%7C")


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
