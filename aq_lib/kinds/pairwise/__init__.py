"""The kind `pairwise`: a choice between left, right and tie, from which the items are also ranked."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from ...figures import Figures, Finding
from ...leaderboards.results import SIDES, first_answers, ranked, ranking_notes
from ...settings import Asked
from ...stats.intervals import z_of
from ...vocabulary.marks import UNDECLARED, Match, Use
from ...words import percent
from ..choice import Choice
from ..kind import Result, Words, Work
from .sides import side_biases

# How much of a win each answer is for the left item.
LEFT_SHARES = {"left": 1, "tie": 0.5, "right": 0}


class Pairwise(Choice):
    name = "pairwise"
    keys = ("left", "right", "weighting")
    blanks = ("missing",)
    is_ranked, scores_systems = True, False
    columns = (*SIDES, "n_shown", "side", "turn", "turned_side")
    words = Words(
        refused="an answer that is not left, right, tie or an item of its pair",
        refused_advice="Translate them with answers in aq_questions, as in answers: {1: left, 2: right},",
    )

    def respell(self, uses: Mapping[str, int], asked: Asked) -> dict[str, str]:
        """The macro `meant` has done that."""
        return {}

    def mismatch(self, people: Sequence[Use], given: Sequence[Use], is_judge: bool, asked: Asked) -> None:
        """Everyone has the same three answers."""

    def match(self, found: Match, is_undeclared: bool, asked: Asked) -> Match:
        return found if found.match_text in LEFT_SHARES else found._replace(set_aside_as=UNDECLARED)

    def aggregate(self, work: Work) -> Iterator[Result]:
        yield from super().aggregate(work)
        blocks = work.evaluated(first_answers)
        yield "side_bias", side_biases(blocks, z_of(work.settings.confidence))
        shares = dict(zip(work.labels["label_key"], work.labels["match_text"].map(LEFT_SHARES), strict=True))
        yield from ranked(blocks.map(lambda rows: _comparisons(rows, shares)), work, has_queue=True)

    def notes(self, figures: Figures) -> Iterator[Finding]:
        yield from ranking_notes(figures, "Send out the comparison queue")
        bias = figures.side_bias
        if bias.is_biased:
            yield Finding(
                "position_bias",
                f"People choose the {'left' if bias.value > 0 else 'right'} item more often than the other, "
                f"by {percent(abs(bias.value))[:-1]} points. They favour that side, or the better item is "
                "usually there.",
                "Show each pair in a random order.",
            )


def _comparisons(rows: pd.DataFrame, shares: Mapping[int, float]) -> pd.DataFrame:
    rows = rows.dropna(subset=list(SIDES))
    rows = rows[rows["left_item"] != rows["right_item"]]
    return rows.assign(
        left_share=rows["label_key"].map(shares).astype(float), side=np.sign(rows["turn"]), n_items=2
    )
