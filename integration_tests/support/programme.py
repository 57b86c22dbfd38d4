"""Thirty nights of a simulated programme, in which ten people label 100 tasks a day."""

from dataclasses import replace

import pandas as pd

from simulator import Controls, Period, crowd, simulate

START = pd.Timestamp("2026-01-05")
NIGHTS = range(1, 31)
LATE_VOTES, BAD_FILE, KILLED, DROP, LAST_WORK = 12, 15, 18, 22, 26
MAX_AGE_DAYS = 3
SETTINGS = {
    "aq_gates": {"control_accuracy": 0.8},
    "aq_gate_period": "latest",
    "aq_period": "day",
    "aq_max_age_days": MAX_AGE_DAYS,
}

_DAY = Period(crowd(10, 0.93, 0.93), tasks=100)
_VOTES = simulate(
    [_DAY] * (DROP - 1) + [replace(_DAY, workers=crowd(10, 0.6, 0.6))] * (LAST_WORK - DROP + 1),
    # One with no false alert, which each of these days has a chance of 1% to raise.
    seed=1,
    period_days=1,
    start=str(START.date()),
    controls=Controls(tasks=400, rate=0.5),
).annotations


def morning_after(night: int) -> pd.Timestamp:
    return START + pd.Timedelta(days=night)


def votes_until(night: int) -> pd.DataFrame:
    """One worker's votes of the first week arrive late. The bad file has a word in place of a time."""
    rows = _VOTES[_VOTES["submitted_at"] < morning_after(night)]
    if night < LATE_VOTES:
        rows = rows[(rows["worker_id"] != "w01") | (rows["submitted_at"] >= morning_after(7))]
    times = rows["submitted_at"].astype(str)
    return rows.assign(
        submitted_at=times.mask(rows.index == rows.index[-1], "soon") if night == BAD_FILE else times
    )
