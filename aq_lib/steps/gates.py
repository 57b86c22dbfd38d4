"""The step behind aq_gates."""

from ..engines import Engine, Part, Table
from ..figures import Gate, Label
from ..kinds import KINDS
from ..records import grouped
from ..review.gates import age_gate, applied_limits, gates_of
from ..settings import Settings
from .tables import estimates_of, scopes_of


def judge_gates(engine: Engine, settings: Settings, *, scopes: Table, labels: Table, metrics: Table) -> Table:
    listed = [scope for scope in scopes_of(engine, scopes) if not scope.slice]
    questions = {scope.question_key: scope for scope in listed if scope.is_whole_project}
    named = engine.records(labels, Label, is_named=True)
    gated = (each for each in named if each.is_class or KINDS[questions[each.question_key].kind].is_choice)
    limits = applied_limits(
        settings.gates, list(questions.values()), grouped(gated, lambda each: each.question_key)
    )
    # A user's limit may be on any metric.
    estimates = (
        estimates_of(engine, metrics) if settings.gates else estimates_of(engine, metrics, is_reviewed=True)
    )
    gates = [
        gate
        for scope in listed
        for gate in gates_of(
            scope,
            limits[scope.question_key],
            estimates[scope.scope_key],
            settings.asked(scope.question).subjective,
        )
    ]
    if settings.max_age_days is not None:
        gates += [
            age_gate(
                scope.scope_key,
                questions[scope.question_key].newest_second,
                settings.as_of,
                settings.max_age_days,
            )
            for scope in listed
            if scope.is_tested
        ]
    return engine.write(Part.of("gates", gates, Gate))
