"""Three passes over the answers: the sums, the pairs of workers, and the camps if there are any."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..blocks import Blocks
from ..records import frame
from ..stats.sums import added, named_totals
from . import camps, sides, standing
from .habits import habits, mix_up_sums
from .records import CONTROLS, CROWD, EXPERTS, Camps, Habit
from .seen import Seen
from .standing import Named, Sums

# Blocks, with the function that shows one's answers.
Source = tuple[Blocks[Any], Callable[[Any], Iterable[Seen]]]


def _summed(sources: Sequence[Source], *works: Callable[[Seen], Named]) -> Sums:
    def of(blocks: Blocks[Any], show: Callable[[Any], Iterable[Seen]]) -> Sums:
        return named_totals(
            blocks,
            lambda block: (
                each for seen in show(block) if len(seen) for work in works for each in work(seen)
            ),
        )

    found = [of(*source) for source in sources]
    names = {name for sums in found for name in sums}
    return {name: added([sums[name] for sums in found if name in sums]) for name in names}


def compared_workers(
    sources: Sequence[Source],
    workers: pd.DataFrame,
    labels: pd.DataFrame,
    slices: Mapping[int, tuple[str, str]],
) -> Iterator[tuple[str, pd.DataFrame]]:
    sums = _summed(sources, standing.standing_sums, mix_up_sums)
    if not sums:
        return
    question_of = np.zeros(workers["worker_key"].max() + 1, np.int64)
    question_of[workers["worker_key"]] = workers["question_key"]
    names = dict(zip(labels["label_key"], labels["label"], strict=True))
    yield "habits", frame(habits(sums, question_of, names), Habit)
    if (CROWD, "losses") in sums:
        means, slots = standing.mean_distances(sums, len(question_of)), camps.busiest(sums, question_of)
        more = _summed(
            sources,
            lambda seen: standing.partner_sums(seen, means),
            lambda seen: camps.pair_sums(seen, slots),
        )
        sums = {**sums, **more}
        teams, members = (
            list(camps.searched_teams(sums, slots, question_of)),
            np.full(len(slots), camps.NO_CAMP),
        )
        for team, pairs in teams:
            members[team] = camps.camps_of(pairs)
        yield from _camps(sources, members, question_of, names, slices)
        yield (
            "standings",
            standing.standings(sums, CROWD, question_of, [(team, pairs.n) for team, pairs in teams]),
        )
    for against in (EXPERTS, CONTROLS):
        if (against, "losses") in sums:
            yield "standings", standing.standings(sums, against, question_of)


def _camps(
    sources: Sequence[Source],
    members: np.ndarray,
    question_of: np.ndarray,
    labels: Mapping[int, str],
    slices: Mapping[int, tuple[str, str]],
) -> Iterator[tuple[str, pd.DataFrame]]:
    if (members == camps.NO_CAMP).all():
        return
    sums = _summed(sources, lambda seen: sides.side_sums(seen, members))
    rows = sides.camp_standings(sums, members, question_of)
    rows = rows[~np.isin(question_of[rows["worker_key"]], sides.refuted(sums))]
    yield "standings", rows
    questions = question_of[rows["worker_key"]]
    found = [
        Camps(key, sides.described(sums, key, rows["camp"][questions == key].value_counts(), labels, slices))
        for key in np.unique(questions).tolist()
    ]
    yield "camps", frame(found, Camps)
