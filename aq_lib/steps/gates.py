"""The step that applies the limits: the gates, the deliveries, and the checks that would decide them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..checks.problem import Problem, Tally
from ..engines import Engine, Part, Table
from ..figures import Figures, Gate, Label, Scope, Unchecked
from ..kinds import KINDS
from ..records import grouped
from ..review.classes import class_holds
from ..review.deliveries import Delivery, delivery_limits, judged_delivery, with_deliveries
from ..review.further_checks import Need, need_of
from ..review.gates import age_gate, applied_limits, awaited_audit, gates_of
from ..review.status import decision_of
from ..settings import Settings
from ..stats.intervals import z_of
from .figures import figures_of
from .tables import estimates_of, scopes_of

# A draw of so many more than twice the tasks that are wanted or checked is all but sure to hold enough.
SPARE_DRAWS = 50


class Checks(NamedTuple):
    """What the audit queue draws from one scope."""

    scope_key: int
    n_to_check: int
    is_of_reviews: bool
    reason: str


class Rate(NamedTuple):
    """The audit queue need only look at this share of a question's tasks."""

    question_key: int
    rate: float


def judge_gates(
    engine: Engine,
    settings: Settings,
    *,
    scopes: Table,
    labels: Table,
    problems: Table,
    tallies: Table,
    metrics: Table,
) -> Table:
    every = scopes_of(engine, scopes)
    listed = [scope for scope in every if not scope.slice]
    listed += _deliveries(every, engine.records(tallies, Tally, fact="delivery"))
    questions = {scope.question_key: scope for scope in listed if scope.is_whole_project}
    named = engine.records(labels, Label, is_named=True)
    gated = (each for each in named if each.is_class or KINDS[questions[each.question_key].kind].is_choice)
    limits = applied_limits(
        settings.gates, list(questions.values()), grouped(gated, lambda each: each.question_key)
    )
    # A user's limit may be on any metric.
    estimates = estimates_of(engine, metrics, **({} if settings.gates else {"is_reviewed": True}))
    gates: dict[int, list[Gate]] = {}
    for scope in listed:
        key, own = scope.scope_key, limits[scope.question_key]
        own = delivery_limits(own) if scope.is_delivery else own
        is_leaderboard = ("votes", "rank_reliability", None) in estimates[scope.question_key]
        gates[key] = gates_of(
            scope, own, estimates[key], settings.asked(scope.question).subjective, is_leaderboard
        )
        if settings.max_age_days is not None and scope.is_tested and not scope.is_delivery:
            newest = questions[scope.question_key].newest_second
            gates[key].append(age_gate(key, newest, settings.as_of, settings.max_age_days))

    decided = [scope for scope in listed if scope.is_whole_project or scope.is_tested or scope.is_delivery]
    known = figures_of(
        engine, settings, decided, estimates, gates, labels=labels, problems=problems, metrics=metrics
    )
    left = {
        each.n_among: Unchecked(each.n, each.n_all)
        for each in engine.records(tallies, Tally, fact="unchecked")
    }
    known = [
        replace(each, unchecked=left.get(each.scope.scope_key, Unchecked(0, 0)))
        if each.scope.is_delivery
        else each
        for each in known
    ]
    blocking = engine.records(problems, Problem, part="problems", blocks_pass=True)
    deliveries, needs, rates = [], [], []
    checks: list[Checks] = []
    for key, scoped in grouped(known, lambda each: each.scope.question_key).items():
        codes = sorted(each.code for each in blocking if each.concerns(*questions[key][2:4]))
        found = _decided(scoped, codes, awaited_audit(limits[key]), z_of(settings.confidence))
        by_key = {each.scope.scope_key: each for each in scoped}
        deliveries += found.deliveries
        needs += found.needs
        checks += map(_checks, found.queued)
        rates.append(Rate(key, _rate(by_key, found.queued, key)))
    return engine.write(
        Part.of(
            "gates", (gate for scope in listed if not scope.slice for gate in gates[scope.scope_key]), Gate
        ),
        Part.of("deliveries", deliveries, Delivery),
        Part.of("needs", needs, Need),
        Part.of("checks", checks, Checks),
        Part.of("rates", rates, Rate),
    )


def _deliveries(scopes: Sequence[Scope], tallies: Sequence[Tally]) -> list[Scope]:
    """Those with work of their own. One is tested if it has some in the tested period, or later."""
    sizes = {each.n_among: each for each in tallies}
    since = {
        scope.question_key: scope.scope_key for scope in scopes if scope.is_tested and scope.period_number
    }
    return [
        scope._replace(n_tasks=own.n, is_tested=own.n_all >= since.get(scope.question_key, 0))
        for scope in scopes
        if (own := sizes.get(scope.scope_key))
    ]


class Decided(NamedTuple):
    deliveries: list[Delivery]
    # Of the scorecard's rows, and of the scopes that the queue draws from.
    needs: list[Need]
    queued: list[Need]


def _decided(scopes: Sequence[Figures], doubts: Sequence[str], audit_gate: Gate | None, z: float) -> Decided:
    """Of one question: its whole project, its tested period if that is another, and its deliveries."""
    own = [each for each in scopes if not each.scope.is_delivery]
    needs = [
        need_of(each, decision_of(each, doubts, hold), hold, z, audit_gate)
        for each, hold in zip(own, class_holds(own, z), strict=True)
    ]
    judged = [judged_delivery(each, doubts, z, audit_gate) for each in scopes if each.scope.is_delivery]
    wanted = with_deliveries(own[-1], needs[-1], [need for row, need in judged if row.is_tested])
    queued = [each for each in wanted if each.n_to_check]
    if judged:
        needs[-1] = Need(sum(each.n_to_check or 0 for each in queued), scope_key=needs[-1].scope_key)
    return Decided([row for row, _ in judged], needs, queued)


def _checks(need: Need) -> Checks:
    checker = "a reviewer to accept or reject" if need.is_of_reviews else "an expert to label"
    return Checks(need.scope_key, need.n_to_check or 0, need.is_of_reviews, f"drawn at random for {checker}")


def _rate(scopes: Mapping[int, Figures], queued: Sequence[Need], question: int) -> float:
    def rates() -> Iterator[float]:
        yield from (each.rate for each in scopes[question].unaudited_parts[:1])
        for need in queued:
            own = scopes[need.scope_key]
            n = (need.n_to_check or 0) + own.size("best_vs_expert") + own.size("reviews")
            n_left = own.unchecked[need.is_of_reviews] if own.unchecked else own.scope.n_tasks
            yield (2 * n + SPARE_DRAWS) / max(n_left, 1)

    return max(rates(), default=0)
