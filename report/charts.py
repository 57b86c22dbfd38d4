"""Vega-Lite specifications, drawn with Altair.

Users' text is only ever a value. Axes run over numbers and look their names up in a parameter, since
Vega would read a field name or an expression made from a label as code.
"""

import math
from typing import Any

import altair as alt

from report.marts import Row

Spec = dict[str, Any]

BLUE, RED, AMBER, GREY, INK = "#2563a8", "#c0362c", "#d9910d", "#98a2b0", "#1c2430"
ACTIONS = {"keep": BLUE, "needs evidence": GREY, "retrain": AMBER, "remove": RED}
MOST_TICKS = 8
NAME = "names[datum.value]"
STYLE = {
    "font": "system-ui, sans-serif",
    "background": "transparent",
    "view": {"stroke": None},
    "axis": {
        "labelColor": "#586474",
        "titleColor": "#586474",
        "labelFontSize": 11,
        "titleFontWeight": "normal",
        "gridColor": "#edf0f4",
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
    },
    "legend": {"orient": "top", "title": None, "labelFontSize": 11},
}


def _shortened(name: str) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    return name if len(name) <= 18 else f"{name[:8]}…{name[-9:]}"


def _spec(layers: list[alt.Chart], rows: list[Row], height: int, names: list[str] | None = None) -> Spec:
    chart = alt.layer(*layers, data=alt.NamedData("rows")).properties(width="container", height=height)
    chart = chart.add_params(alt.param(name="names", value=[_shortened(name) for name in names or []]))
    # The rows are added last: Altair would copy and validate each of them.
    spec = chart.to_dict(validate=False)
    spec.setdefault("datasets", {})["rows"] = rows
    return spec | {"config": STYLE}


def _pick(row: Row, *columns: str) -> Row:
    return {column: row[column] for column in columns}


def _interval_tips(field: str) -> list[alt.Tooltip]:
    titles = {field: field.replace("_", " "), "ci_low": "from", "ci_high": "to"}
    return [alt.Tooltip(f"{name}:Q", title=title, format=".3f") for name, title in titles.items()]


def trend(series: list[Row], limit: float | None, alerted: set[str]) -> Spec:
    """One metric by period, with its interval, limit and alerts."""
    rows = [
        _pick(row, "period", "value", "ci_low", "ci_high", "n")
        | {"place": place, "alert": row["period"] in alerted}
        for place, row in enumerate(series)
    ]
    ticks = list(range(len(rows) - 1, -1, -math.ceil(len(rows) / MOST_TICKS)))[::-1]
    axis = alt.Axis(values=ticks, labelExpr=NAME, labelAngle=-30, ticks=True, grid=False, title=None)
    base = alt.Chart().encode(
        alt.X("place:Q", axis=axis, scale=alt.Scale(domain=[-0.3, len(rows) - 0.7], nice=False, zero=False))
    )
    y = alt.Y("value:Q", title=None, scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5))
    spread = base.encode(alt.Y("ci_low:Q", title=None), y2="ci_high:Q")
    points = base.encode(y, tooltip=["period:N", *_interval_tips("value"), "n:Q"])
    layers = [
        spread.mark_area(color=BLUE, opacity=0.12),
        # A band has no width at a period whose neighbours have no value.
        spread.mark_rule(color=BLUE, opacity=0.3),
        base.mark_line(color=BLUE).encode(y),
        points.mark_circle(color=BLUE, opacity=1, size=40 if len(rows) < 40 else 10),
    ]
    if alerted:
        alerts = points.transform_filter("datum.alert")
        layers.append(alerts.mark_point(shape="diamond", color=RED, filled=True, opacity=1, size=170))
    if limit is not None:
        line = alt.Chart(alt.InlineData([{"value": limit}])).encode(y)
        layers += [
            line.mark_rule(color=INK, strokeDash=[4, 4]),
            line.mark_text(text=f"limit {limit:g}", x=2, dy=-7, align="left", color=INK),
        ]
    return _spec(layers, rows, 130, [row["period"] for row in rows])


def prevalence(labels: list[Row]) -> Spec:
    rows = [
        _pick(row, "label", "prevalence", "ci_low", "ci_high") | {"place": place}
        for place, row in enumerate(labels)
    ]
    axis = alt.Axis(labelExpr=NAME, title=None)
    base = alt.Chart().encode(alt.Y("place:O", axis=axis), tooltip=["label:N", *_interval_tips("prevalence")])
    share = alt.Axis(format="~%", tickCount=5, title="Share of tasks")
    layers = [
        base.mark_bar(color=BLUE, opacity=0.3, height=10).encode(
            alt.X("ci_low:Q", axis=share), x2="ci_high:Q"
        ),
        base.mark_circle(color=BLUE, opacity=1, size=45).encode(alt.X("prevalence:Q", axis=share)),
    ]
    return _spec(layers, rows, max(110, 18 * len(rows)), [row["label"] for row in rows])


def confusion(cells: list[Row], totals: dict[str, int], reference: str, assigned: str) -> Spec:
    """Counts among the labels in `totals`, shaded by their share of the reference label's total."""
    counts = {(cell["reference_label"], cell["assigned_label"]): cell["n"] for cell in cells}
    rows = [
        {"y": y, "x": x, "reference": truth, "assigned": given, "n": n, "share": n / (totals[truth] or 1)}
        for y, truth in enumerate(totals)
        for x, given in enumerate(totals)
        for n in [counts.get((truth, given), 0)]
    ]
    is_crowded = len(totals) > 7
    is_slanted = len(totals) * max(len(_shortened(label)) for label in totals) > 48
    base = alt.Chart().encode(
        alt.X("x:O", axis=alt.Axis(title=assigned, labelExpr=NAME, labelAngle=-40 if is_slanted else 0)),
        alt.Y("y:O", axis=alt.Axis(title=reference, labelExpr=NAME)),
        tooltip=["reference:N", "assigned:N", "n:Q", alt.Tooltip("share:Q", format=".1%")],
    )
    shades = alt.Scale(domain=[0, 1], range=["#f4f7fb", "#174a85"], interpolate="rgb")
    layers = [
        base.mark_rect(stroke="white").encode(alt.Color("share:Q", scale=shades, legend=None)),
        base.transform_filter("datum.n > 0")
        .transform_calculate(text=f"format(datum.n, datum.n < {1e4 if is_crowded else 1e7} ? ',' : '.2~s')")
        .mark_text(fontSize=10 if is_crowded else 12)
        .encode(
            text="text:N",
            color=alt.when("datum.share > 0.55").then(alt.value("white")).otherwise(alt.value(INK)),
        ),
    ]
    return _spec(layers, rows, max(100, 27 * len(totals)), list(totals))


def histogram(values: list[float], title: str) -> Spec:
    lowest = min(0, math.floor(min(values) * 10) / 10)
    bars = (
        alt.Chart()
        .mark_bar(color=BLUE)
        .encode(
            alt.X("v:Q", bin=alt.Bin(extent=[lowest, 1], step=0.05), title=title).axis(
                format=".1f", values=[tick / 5 for tick in range(-5, 6)]
            ),
            alt.Y("count():Q", title="Workers").axis(tickMinStep=1, tickCount=4, format=",d"),
            tooltip=[alt.Tooltip("count():Q", title="workers")],
        )
    )
    return _spec([bars], [{"v": round(value, 6)} for value in values], 130)


def skills(workers: list[Row]) -> Spec:
    """Control against majority-vote skill. The first workers are drawn last, on top."""
    rows = [
        _pick(row, "worker_id", "control_mcc", "mv_mcc", "n_votes", "n_control")
        | {"action": row["action"].replace("_", " ")}
        for row in reversed(workers)
    ]
    crowded = len(rows) > 300
    points = (
        alt.Chart()
        .mark_circle(size=18 if crowded else 60, opacity=0.55 if crowded else 0.8)
        .encode(
            alt.X("control_mcc:Q", title="MCC on controls").axis(tickCount=6),
            alt.Y("mv_mcc:Q", title="MCC against the majority vote").axis(tickCount=6),
            alt.Color("action:N").scale(domain=list(ACTIONS), range=list(ACTIONS.values())),
            tooltip=["worker_id:N", "action:N", "n_votes:Q", "n_control:Q"],
        )
    )
    diagonal = alt.Chart(alt.InlineData([{"control_mcc": end, "mv_mcc": end} for end in (0, 1)]))
    line = diagonal.mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1)
    return _spec([line.encode(x="control_mcc:Q", y="mv_mcc:Q"), points], rows, 260)


def overlap(plan: list[Row]) -> Spec:
    rows = [_pick(row, "n_votes", "expected_accuracy", "ci_low", "ci_high", "basis") for row in plan]
    base = alt.Chart().encode(alt.X("n_votes:O", title="Votes per task").axis(labelAngle=0))
    title = "Expected share of right verdicts"
    y = alt.Y("expected_accuracy:Q", title=title).scale(zero=False).axis(format="~%", tickCount=5)
    layers = [
        base.mark_area(color=BLUE, opacity=0.12).encode(alt.Y("ci_low:Q", title=title), y2="ci_high:Q"),
        base.mark_line(color=BLUE).encode(y),
        base.mark_point(color=BLUE, opacity=1, size=55).encode(
            y,
            alt.Fill("basis:N").scale(domain=["measured", "modelled"], range=[BLUE, "white"]),
            tooltip=["n_votes:O", *_interval_tips("expected_accuracy"), "basis:N"],
        ),
    ]
    return _spec(layers, rows, 190)
