"""What is known of each scope, as far as its status depends on it."""

from collections.abc import Mapping, Sequence

from ..engines import Engine, Table
from ..figures import (
    Audit,
    ClassCheck,
    ClassMix,
    Figures,
    Gate,
    Reviewed,
    Scope,
    Unaudited,
    UnauditedPart,
    Widening,
)
from ..kinds import KINDS
from ..records import grouped
from ..settings import Settings
from .tables import Estimates, names_of


def figures_of(
    engine: Engine,
    settings: Settings,
    scopes: Sequence[Scope],
    estimates: Mapping[int, Estimates],
    gates: Mapping[int, Sequence[Gate]],
    *,
    labels: Table,
    problems: Table,
    metrics: Table,
) -> list[Figures]:
    names = names_of(engine, labels, "label_key", "label", is_named=True)
    mixes = {each.scope_key: each for each in engine.records(metrics, ClassMix, part="mixes")}
    classes = grouped(engine.records(metrics, ClassCheck, part="classes"), lambda each: each.scope_key)
    widenings = grouped(engine.records(metrics, Widening, part="widenings"), lambda each: each.scope_key)
    audits = {each.question_key: each for each in engine.records(problems, Audit, part="audits")}
    reviewed = {each.scope_key: each for each in engine.records(problems, Reviewed, part="reviewed")}
    parts, shares = {}, {}
    for name in ("unaudited", "unreviewed"):
        left_out = engine.records(problems, UnauditedPart, part=f"{name}_parts")
        parts[name] = grouped(left_out, lambda each: each.question_key)
        shares[name] = dict(engine.records(problems, Unaudited, part=name))
    return [
        Figures(
            scope,
            estimates[key],
            gates[key],
            names,
            mix=mixes.get(key, ClassMix()) if KINDS[scope.kind].is_choice else None,
            classes=classes[key],
            audit=audits.get(scope.question_key, Audit()),
            unaudited_parts=parts["unaudited"][key if scope.is_delivery else scope.question_key],
            unaudited_share=shares["unaudited"].get(key, 0),
            reviewed=reviewed.get(key, Reviewed()),
            unreviewed_parts=parts["unreviewed"][key if scope.is_delivery else scope.question_key],
            unreviewed_share=shares["unreviewed"].get(key, 0),
            widenings=widenings[scope.question_key],
            is_subjective=settings.asked(scope.question).subjective,
        )
        for key, scope in ((scope.scope_key, scope) for scope in scopes)
    ]
