"""Which periods a period is compared with."""

from collections.abc import Sequence

import pandas as pd

from ..figures import Scope

# By the key of the later one.
Baselines = dict[int, list[Scope]]


def baselines_of(scopes: Sequence[Scope], n_periods: int) -> Baselines:
    """Each period that has any, with those before it, the earliest first.

    >>> weeks = [Scope(key, period_number=key - 1) for key in (2, 3, 4, 5)]
    >>> {key: [each.scope_key for each in before] for key, before in baselines_of(weeks, 2).items()}
    {3: [2], 4: [2, 3], 5: [3, 4]}
    """
    numbered = {(scope.question_key, scope.period_number): scope for scope in scopes if scope.period_number}
    return {
        scope.scope_key: [
            numbered[question, earlier] for earlier in range(max(number - n_periods, 1), number)
        ]
        for (question, number), scope in numbered.items()
        if number > 1
    }


def windows_of(baselines: Baselines) -> pd.DataFrame:
    """A row per such period and period that it draws on, which may be itself."""
    rows = [
        (key, source, source == key, source == before[0].scope_key)
        for key, before in baselines.items()
        for source in (key, *(each.scope_key for each in before))
    ]
    types = {"scope_key": "int64", "source_key": "int64", "is_now": "bool", "is_first": "bool"}
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def most_windows(windows: pd.DataFrame) -> int:
    """In how many windows one period stands."""
    return int(windows["source_key"].value_counts().max())
