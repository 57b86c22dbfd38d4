"""The small tables that several steps read."""

from collections import defaultdict

from ..engines import Engine, Table
from ..figures import Estimate, Question, Scope
from ..records import grouped, records

Estimates = dict[tuple[str, str, int | None], Estimate]


def questions_of(engine: Engine, calendar: Table) -> list[Question]:
    return sorted(records(engine.read(calendar, Question._fields).drop_duplicates(), Question))


def scopes_of(engine: Engine, scopes: Table) -> list[Scope]:
    """Whole projects, then periods in the order of time, and then slices."""
    return sorted(engine.records(scopes, Scope), key=lambda scope: scope.scope_key)


def names_of(engine: Engine, table: Table, key: str, name: str, **equal: str | int) -> dict[int, str]:
    rows = engine.read(table, [key, name], **equal)
    return dict(zip(rows[key].tolist(), rows[name].tolist(), strict=True))


def estimates_of(engine: Engine, metrics: Table, **equal: bool) -> defaultdict[int, Estimates]:
    """By scope."""
    by_scope = grouped(
        engine.records(metrics, Estimate, part="metrics", **equal), lambda each: each.scope_key
    )
    return defaultdict(
        dict,
        {
            key: {(each.comparison, each.metric, each.label_key): each for each in own}
            for key, own in by_scope.items()
        },
    )
