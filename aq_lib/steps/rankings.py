"""The step behind aq_rankings."""

from typing import Any

from ..engines import Table, engine_for
from ..stats.rankings.leaderboard import by_board, leaderboards
from .metrics import bootstrap_of

RANKINGS = (
    dict.fromkeys(["question_key", "judge_key", "item_index", "item_group"], "integer")
    | dict.fromkeys(["rank", "rank_low", "rank_high", "rival_index"], "integer")
    | dict.fromkeys(["score", "ci_low", "ci_high", "rival_worth", "rival_doubt"], "double")
    | {"n": "bigint", "is_weighted": "boolean"}
)


def rank_items(session: Any, settings: Table, comparisons: Table, items: Table, tasks: Table) -> Table:
    engine = engine_for(session)
    sizes: dict[Any, int] = engine.read(items)["question_key"].value_counts().to_dict()
    bootstrap = bootstrap_of(engine.read(settings).iloc[0])
    return engine.write(
        leaderboards(engine.split([comparisons], by_board, tasks), sizes, bootstrap), RANKINGS
    )
