"""The scorecard as it is printed at the end of a build."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan
from typing import NamedTuple

from .. import catalogue, limits
from ..checks.problem import HINT, Problem
from ..figures import Estimate, Figures, Gate, SideBias
from ..records import grouped
from .deliveries import Delivery
from .gates import MAX_AGE, PASS
from .judges import NO, UNCLEAR, YES, JudgeScores
from .leaders import Contestant, in_order, shown_value
from .todos import Todo

EVIDENCE = {
    "experts": "an expert audit",
    "reviews": "reviews",
    "controls": "control tasks",
    "agreement": "agreement alone",
}
STANDS_IN = {YES: "Can stand in", NO: "Cannot stand in", UNCLEAR: "Unclear"}
SCORED = ("vote", "control", "model_vote", "further_tick")
LEADERS = 5
# Control characters in users' text would drive the terminal.
CONTROL_CHARACTERS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Card(NamedTuple):
    """What a scope's row of the scorecard has beside its figures."""

    scope_key: int
    status: str
    evidence: str
    diagnosis: str
    advice: str
    finding_codes: str | None = None
    decided_by: str | None = None
    latest_period: str | None = None
    latest_status: str | None = None
    n_to_check: int | None = None
    leaders: str | None = None
    reason: str | None = None
    next_step: str | None = None
    remarks: str | None = None
    is_held: bool = False
    error_rates: str | None = None


@dataclass(frozen=True)
class Entry:
    """A question's tested period, and what is printed of its whole project."""

    card: Card
    figures: Figures
    whole: Figures
    outcomes: Mapping[str, int] = field(default_factory=dict)
    judges: Sequence[tuple[str, JudgeScores, SideBias]] = ()
    deliveries: Sequence[Delivery] = ()
    cheapest_way: str | None = None
    # The whole project's `leaders`, and the table that they speak of.
    leaders: str | None = None
    contestants: Sequence[Contestant] = ()


class Summary(NamedTuple):
    """The to-dos are printed only by a run that has built their mart."""

    opening: str
    todos: str
    closing: str


def summary_of(
    title: str, entries: Sequence[Entry], todos: Mapping[str, Sequence[Todo]], problems: Sequence[Problem]
) -> Summary:
    """The worst come first."""
    ordered = sorted(
        entries,
        key=lambda each: (
            each.card.status,
            each.card.latest_status or "~",
            each.figures.scope.project,
            each.figures.scope.question,
        ),
    )
    forms = grouped(ordered, lambda each: each.figures.scope.project)
    shown, has_several = list(forms)[: limits.MAX_SUMMARY_ROWS], len(forms) > 1
    opening, listed, closing = ["", title], [], []
    for project in shown:
        opening += (
            _form_lines(forms[project]) if len(forms[project]) > 1 else _question_lines(forms[project][0])
        )

    def place(project: str | None, question: str | None) -> str:
        return ", ".join(
            filter(None, [project if has_several else None, None if question == "label" else question])
        )

    # The statuses above already say what is held, so of several projects the next steps are listed.
    todos = {
        project: [each for each in own if not (has_several and each.code == "hold_labels")]
        for project, own in todos.items()
    }
    ranked = sorted((rank, project) for project in shown for rank in range(len(todos.get(project, ()))))
    for rank, project in ranked[: limits.MAX_SUMMARY_TODOS]:
        todo = todos[project][rank]
        listed.append(
            "  - " + _wrapped(": ".join(filter(None, [place(project, todo.question), todo.todo])), 100)
        )
    if len(forms) > len(shown):
        closing += [
            "",
            f"{len(forms) - len(shown)} more projects, none with a worse status, are in aq_scorecard.",
        ]
    pressing = sorted(
        (each for each in problems if not each.is_accepted),
        key=lambda each: (not each.blocks_pass, each.message, each.project or "~", each.question or "~"),
    )
    closing += [""] * bool(pressing)
    for each in pressing[: limits.MAX_SUMMARY_ROWS]:
        heading = "Blocks a pass" if each.blocks_pass else "Hint" if each.severity == HINT else "Warning"
        closing.append(
            f"{heading} ({', in '.join(filter(None, [each.code, place(each.project, each.question)]))}): "
            f"{each.message}"
        )
    sections = opening, ["", "To do first (aq_todos has all):", *listed] if listed else [], closing
    return Summary(
        *(CONTROL_CHARACTERS.sub(" ", "".join(f"{line}\n" for line in lines)) for lines in sections)
    )


def _wrapped(text: str, width: int) -> str:
    wrapper = textwrap.TextWrapper(width, expand_tabs=False, replace_whitespace=False, break_long_words=False)
    return "\n    ".join(line for part in text.splitlines() for line in wrapper.wrap(part))


def _status(card: Card) -> str:
    return f"{card.status.upper()}, by {EVIDENCE[card.evidence]}"


def _set_aside(outcomes: Mapping[str, int]) -> str:
    ordered = sorted((-n, name) for name, n in outcomes.items() if name not in SCORED)
    return f"Rows set aside: {', '.join(f'{-n:,} {name}' for n, name in ordered) or 'none'}"


def _form_lines(entries: Sequence[Entry]) -> Iterator[str]:
    """A line for each question, with the gate that weighs most, and then what is wrong with each."""
    worst, n_passing = entries[0], sum(each.card.status == PASS for each in entries)
    scope, width = worst.figures.scope, max(len(each.figures.scope.question) for each in entries)
    yield ""
    passing = f"{n_passing} of {len(entries)} questions pass"
    yield f"{scope.project}, period {scope.period}: {worst.card.status.upper()}  ({passing})"
    for each in entries:
        gates = sorted(
            (gate for gate in each.figures.gates if gate.is_decisive),
            key=lambda gate: (gate.gate != each.card.decided_by, gate.status, gate.gate),
        )
        line = metric_line(gates[0].gate, gates[0], gates[0]) if gates else "  No gate can be measured."
        scope = each.figures.scope
        yield f"  {scope.question:<{width}}  {scope.kind:<12}  {_status(each.card):<33}{line}"
    for each in entries:
        scope = each.figures.scope
        counts = f"{_counts(each)}. {_set_aside(each.outcomes)}"
        yield from [
            "",
            "  " + _wrapped(f"{scope.question}: {each.card.diagnosis} {each.card.advice} {counts}.", 104),
        ]
        yield from _leader_lines(each)
        yield from _judge_lines(each)
        yield from _buying_lines(each)


def _question_lines(entry: Entry) -> Iterator[str]:
    card, figures, scope = entry.card, entry.figures, entry.figures.scope
    name = scope.project + ("" if scope.question == "label" else f", question {scope.question}")
    counts = _counts(entry) + f", {scope.n_control:,} control answers" * (not figures.has_only_models)
    yield from ["", f"{name}, period {scope.period}: {_status(card)}  ({counts})", *_leader_lines(entry)]
    yield from [f"  Diagnosis: {_wrapped(card.diagnosis, 96)}", f"  Advice: {_wrapped(card.advice, 96)}"]
    if card.latest_status and card.latest_period != scope.period:
        yield f"  Latest period, {card.latest_period}: {card.latest_status.upper()}"
    gates, unmeasured = {gate.gate: gate for gate in figures.gates}, []
    for name, headline in catalogue.HEADLINES.items():
        if found := figures.estimates.get((headline.comparison, headline.metric, None)):
            if isnan(found.value) and name not in gates:
                unmeasured.append((found.null_reason, name))
            else:
                yield metric_line(name, found, gates.pop(name, None))
    if (found := figures.metric("expert_vs_expert", "expert_agreement")).n:
        yield metric_line(found.metric, found, gates.pop(found.metric, None))
    yield from (metric_line(name, gates[name], gates[name]) for name in sorted(gates))
    for reason, own in grouped(unmeasured * (not figures.has_only_models), lambda each: each[0]).items():
        yield f"  Not measured ({reason}): {', '.join(name for _, name in own)}"
    yield from _judge_lines(entry)
    yield from _buying_lines(entry)
    yield f"  {_set_aside(entry.outcomes)}"


def metric_line(name: str, found: Estimate | Gate, gate: Gate | None) -> str:
    if isnan(found.value):
        text = str(found.null_reason)
    elif name == MAX_AGE:
        text = f"{found.value:7.0f}"
    else:
        ends = "" if isnan(found.ci_low + found.ci_high) else f"  [{found.ci_low:.3f}, {found.ci_high:.3f}]"
        text = f"{found.value:7.4f}{ends}"
    verdict = ""
    if gate:
        limit = (
            "built-in limit"
            if gate.is_built_in
            else "upper limit"
            if gate.is_upper_limit and name != MAX_AGE
            else "limit"
        )
        is_outranked = not gate.is_decisive and gate.status != PASS
        verdict = f"{gate.status} ({limit} {gate.threshold:g}){', outranked' if is_outranked else ''}"
    return f"  {name:<23} {text:<26} {verdict}".rstrip()


def _buying_lines(entry: Entry) -> Iterator[str]:
    """The tested deliveries, the worst first, and what votes cost."""
    tested = sorted((each for each in entry.deliveries if each.is_tested), key=lambda each: each.status)
    for each in tested[: limits.MAX_SUMMARY_ROWS]:
        yield "  " + _wrapped(f"Delivery {each.delivery}: {each.status.upper()}. {each.diagnosis}", 96)
    if (n := len(tested) - limits.MAX_SUMMARY_ROWS) > 0:
        yield f"  {n} more deliveries, none with a worse status, are in aq_deliveries."
    if entry.cheapest_way:
        yield "  " + _wrapped(entry.cheapest_way, 96)


def _leader_lines(entry: Entry) -> Iterator[str]:
    lead = entry.whole.lead
    if not lead or not entry.leaders:
        return
    yield "  " + _wrapped(entry.leaders, 96)
    for each in in_order(entry.contestants)[:LEADERS]:
        value, low, high, raw = ("?" if isnan(own) else shown_value(lead, own) for own in each[4:])
        line = f"  Rank {each.rank} ({each.rank_low} to {each.rank_high}): {each.name}, "
        line += f"{'score ' * (not lead.is_of_systems)}{value} [{low}, {high}]"
        yield line + f", where the model says {raw}" * (lead.is_checked and not isnan(each.raw_value))
    if (n := len(entry.contestants) - LEADERS) > 0:
        yield f"  {n} more are in {'aq_systems' if lead.is_of_systems else 'aq_rankings'}."


def _counts(entry: Entry) -> str:
    scope = entry.figures.scope
    if entry.figures.has_only_models:
        return f"{entry.figures.size('worst_judge'):,} tasks, answered only by models"
    return f"{scope.n_tasks:,} tasks, {scope.n_votes:,} votes"


def _judge_lines(entry: Entry) -> Iterator[str]:
    for name, judge, bias in sorted(entry.judges, key=lambda each: each[0]):
        metrics = ["accuracy", "cohen_kappa"] if isnan(judge.leniency) else ["spearman", "leniency"]
        metrics += ["coverage"] * (judge.coverage < 1) + ["self_agreement"]
        values = ", ".join(
            f"{metric} {value:.3f}" for metric in metrics if not isnan(value := getattr(judge, metric))
        )
        against = (
            f", on {judge.n:,} tasks against the {'experts' if judge.reference == 'expert' else 'people'}"
        )
        text = f"Judge {name}{against * bool(judge.n)}: {f'{values}. ' * bool(values)}"
        text += f"{STANDS_IN[str(judge.can_stand_in)]}: {judge.stand_in_reason}"
        if judge.weak_slices and judge.can_stand_in != NO:
            text += f" It cannot on {judge.weak_slices}."
        if bias.is_biased:
            text += f" It favours the {'left' if bias.value > 0 else 'right'} item."
        yield "  " + _wrapped(text, 96)
