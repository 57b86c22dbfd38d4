"""What more votes cost, and the cheapest way to the target. A price that is not set is NaN."""

from collections.abc import Sequence
from math import ceil, isnan, nan
from typing import NamedTuple

import pandas as pd

from .. import limits
from ..records import grouped, records
from ..settings import Settings
from ..words import counted, figure, rounded


class Option(NamedTuple):
    """A row of the overlap plan. Ratings have no `adaptive_votes`, since no mean is ever settled."""

    n: int
    value: float
    adaptive_votes: float = nan
    reference: str = "expert"
    is_ceiling: bool = False
    question_key: int = 1


def money(amount: float) -> str:
    """
    >>> money(0.1234), money(0.7), money(1200.0), money(0)
    ('0.123', '0.70', '1,200.00', '0.00')
    """
    return f"{amount:.3g}" if amount < 1 and rounded(amount) != round(amount, 2) else f"{amount:,.2f}"


def enough(options: Sequence[Option], target: float) -> Option | None:
    """The reliability of a mean has no ceiling, so ratings may need more than the plan lists."""
    found, one = next((each for each in options if rounded(each.value) >= target), None), options[0]
    if not found and one.reference == "icc" and one.value >= limits.PLAN_MIN_ICC and target < 1:
        return one._replace(
            n=ceil(rounded(target * (1 - one.value) / one.value / (1 - target))), value=target
        )
    return found


def cheapest_way(options: Sequence[Option], target: float, vote: float = nan, expert: float = nan) -> str:
    is_of_means = options[0].reference == "icc"
    goal = f"a reliability of {figure(target)}" if is_of_means else f"{100 * target:g}% right"
    at_best = "at best " * any(each.is_ceiling for each in options)
    found = enough(options, target)
    if not found:
        best = min(options, key=lambda each: (-rounded(each.value), each.n))
        price = "" if isnan(expert) else f", and an expert's label costs {money(expert)} a task"
        value = figure(best.value, 3) if is_of_means else f"{figure(100 * best.value, 1)}%"
        most = f"up to {options[-1].n} give {at_best}{value}"
        return f"More votes cannot reach {goal}: {most}{price}."
    is_adaptive = found.adaptive_votes < found.n - 1e-9
    cost = vote * (found.adaptive_votes if is_adaptive else found.n)
    way = (
        f"up to {found.n} votes a task, stopping once the verdict is settled, which buys "
        f"{figure(found.adaptive_votes, 1)} on average"
        if is_adaptive
        else f"{counted(found.n, 'vote', 'votes')} a task"
    )
    if rounded(expert - cost) < 0:
        return (
            f"The cheapest way to {goal} is an expert's label for {money(expert)} a task, "
            f"since votes would cost {money(cost)}."
        )
    price = "" if isnan(cost) else f", for {money(cost)} a task"
    doubt = ", if workers seldom err together" * found.is_ceiling
    return f"The cheapest way to {goal} is {way}{price}{doubt}."


def priced(plan: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    if plan.empty:
        return plan
    vote, expert, target = settings.price("vote"), settings.price("expert_label"), settings.target_accuracy
    options = grouped(records(plan, Option), lambda each: each.question_key)
    needed = {key: found.n for key, own in options.items() if (found := enough(own, target))}
    advice = {key: cheapest_way(own, target, vote, expert) for key, own in options.items()}
    return plan.assign(
        votes_needed=plan["question_key"].map(needed),
        advice=plan["question_key"].map(advice),
        cost=vote * plan["n"],
        adaptive_cost=vote * plan.get("adaptive_votes", nan),
    )
