"""The step behind aq_worker_pairs."""

from functools import partial
from typing import Any

import pandas as pd

from ..engines import Table, engine_for
from ..stats import pairs

PAIR_CELLS = dict.fromkeys(pairs.KEYS, "integer") | {"n": "bigint"}


def count_pair_cells(session: Any, settings: Table, votes: Table, tasks: Table) -> Table:
    engine = engine_for(session)
    enough = int(engine.read(settings)["min_shared_tasks"].iloc[0])
    blocks = engine.split([votes], pairs.in_order, tasks)
    is_full = pairs.full_slots(blocks, enough)
    if not is_full.any():
        return engine.write(pd.DataFrame(), PAIR_CELLS)
    return engine.write_blocks(blocks.map(partial(pairs.cells, is_full=is_full)), PAIR_CELLS)
