"""Who is ahead among systems or items, who is level, and what would tell."""

import json
from collections.abc import Iterator, Sequence
from math import isnan, nan
from typing import NamedTuple

from .. import limits
from ..figures import Figures, Finding, Lead
from ..sampling.allowances import RANKS
from ..words import GOOD_LABELS, figure, percent

OBSTACLES = {
    "side": "They are shown on fixed sides, so only showing them in both orders would tell.",
    "raters": "They had other raters, so only giving both to the same raters would tell.",
    "prompts": "They share no prompts, so only running both on the same prompts would tell.",
    "unlisted": "Workers list different items on one task, and an item that is left out neither wins nor "
    "loses. Put the rest last, as in a > b > c = d.",
}


class Contestant(NamedTuple):
    """A system or an item, as its table lists it."""

    name: str
    rank: int = 1
    rank_low: int = 1
    rank_high: int = 1
    value: float = nan
    ci_low: float = nan
    ci_high: float = nan
    raw_value: float = nan


def in_order(table: Sequence[Contestant]) -> list[Contestant]:
    return sorted(table, key=lambda each: (each.rank, each.name))


def _listed(names: Sequence[str]) -> str:
    more = len(names) - limits.MAX_LISTED_ERRORS
    shown = [*names[: limits.MAX_LISTED_ERRORS], f"{more} more"] if more > 1 else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def shown_value(lead: Lead, value: float) -> str:
    return figure(value) if lead.label is None else percent(value)


def leaders_of(lead: Lead, table: Sequence[Contestant], judge: str | None) -> str | None:
    """`judge` is the scorer's name, unless it is the people."""
    if len(table) < 2:
        return None
    first, *others = in_order(table)
    strangers = json.loads(lead.strangers)
    level = [each.name for each in others if each.rank_low == 1 and each.name not in strangers]
    measure = (
        f'the highest share of "{lead.label}"'
        if lead.label is not None
        else f"the {'lowest' if lead.is_lowest_first else 'highest'} "
        f"{'mean' if lead.is_of_systems else 'score'}"
    )
    is_best = all(
        round((each.value - first.value) * (-1 if lead.is_lowest_first else 1), 6) <= 0 for each in others
    )
    start = (
        f"has {measure}, {shown_value(lead, first.value)},"
        if is_best
        else "does best on the prompts that they share,"
    )
    if first.rank_high == 1:
        ahead = "ahead of" if lead.label is None or lead.label.lower() in GOOD_LABELS else "above"
        whom = others[0].name if len(others) == 1 else "all others"
        said = (
            f"{first.name} {start} and is "
            f"{'clearly ' if lead.is_checked and not lead.obstacle else ''}{ahead} {whom}."
        )
        more = ""
    else:
        level = level or [others[0].name] * (not strangers)
        standing = [f"is level with {_listed(level)}"] if level else []
        standing += [f"cannot be compared with {_listed(strangers)}"] if strangers else []
        said = f"{first.name} {start} but {' and '.join(standing)}."
        more = (
            f"The first two are so close that over {limits.MOST_TO_TELL:,} more prompts would not tell."
            if isnan(lead.n_more)
            else f"About {lead.n_more:,.0f} more prompts would tell the first two apart, if their gap is "
            "real."
        )
    said = f"{said} {OBSTACLES.get(lead.obstacle or '', more)}".rstrip()
    if judge is None:
        return said
    basis = "corrected by the tasks that people checked" if lead.is_checked else "taken at its word"
    return f"{said} That is by the model {judge}, {basis}."


def on_comparisons(figures: Figures) -> Iterator[Finding]:
    if moved := figures.severity:
        sign = (
            "Nothing shows whether they are equally severe."
            if isnan(moved.value)
            else f"Those of the first give about {figure(moved.value)} more for the same work."
        )
        yield Finding(
            "raters_differ_by_system",
            f"{moved.system_id} and {moved.other_system} were judged by different raters. {sign} The "
            "intervals of the "
            "differences allow for that, and the systems' own figures do not.",
            "Deal each system's tasks to the same raters.",
        )
    if figures.lead and figures.lead.obstacle == "prompts":
        yield Finding(
            "systems_share_no_prompts",
            "The first systems share no prompts, so they cannot be compared.",
            "Give a prompt the same task_id under every system, or name its column as the cluster in "
            "aq_columns.",
        )
    wider = (each for each in figures.widenings if each.metric == RANKS and figures.scope.is_whole_project)
    if found := max(wider, key=lambda each: (each.times, each.name), default=None):
        yield Finding(
            "possible_clusters",
            f'Tasks with the same "{found.name}" fare alike. If they were drawn together, the intervals '
            "behind the "
            f"ranks would be {figure(found.times, 1)} times as wide.",
            f'Set aq_columns: {{cluster: "{found.name}"}}, or {{cluster: null}} if the tasks were drawn one '
            "by one.",
        )
