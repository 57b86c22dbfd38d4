"""Simulated labelling programmes whose truth is known, for the demo, statistical tests and benchmarks.

>>> week = Period(crowd(30, 0.80, 0.95), tasks=1000, votes=3, shares={"no": 0.7, "yes": 0.3})
>>> len(simulate([week] * 5, seed=1).annotations)
15000

Workers and periods are frozen, so plant a change with `dataclasses.replace`: other ids are turnover, the
same ids with other habits are drift, and other shares are a change of class mix.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

DAY = 86_400
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Worker:
    """One worker's habits in one period. A wrong answer is any other label with equal chance."""

    worker_id: str
    accuracy: float = 0.9
    control_accuracy: float | None = None  # by default, the same as on other tasks
    bias_label: str | None = None
    bias: float = 0.0  # the chance of answering bias_label unseen: 1 is a single-answer worker
    seconds: float = 15.0  # median time per task
    expired: float = 0.0  # share of pages that expire; their votes are not replaced
    volume: float = 1.0  # relative chance of being given a task


@dataclass(frozen=True)
class Period:
    """`tasks` new tasks with true labels drawn by `shares`, each given to `votes` different workers."""

    workers: Sequence[Worker]
    tasks: int = 1000
    votes: int = 3
    shares: Mapping[str, float] = field(default_factory=lambda: {"no": 0.7, "yes": 0.3})


@dataclass(frozen=True)
class Controls:
    """`rate` control answers per vote. A worker meets all the `tasks` before any of them again."""

    tasks: int = 40
    rate: float = 0.1
    shares: Mapping[str, float] | None = None  # by default, the first period's


@dataclass(frozen=True)
class Reannotation:
    """Round 2 for `rate` of a period's tasks, `days` after its end, by the workers of that later date.

    A period for which that date is past the end of the programme has no round 2.
    """

    rate: float = 0.05
    days: int = 60


@dataclass(frozen=True)
class Simulation:
    annotations: pd.DataFrame  # for aq_annotations
    expert_labels: pd.DataFrame  # for aq_expert_labels; experts are always right
    tasks: pd.DataFrame  # project, period, task_id, true_label
    workers: pd.DataFrame  # project, period, the fields of Worker, true_accuracy (bias included)


def crowd(size: int, low: float = 0.80, high: float = 0.95, *, first: int = 1) -> list[Worker]:
    """Honest workers w01, w02, ... with accuracies evenly spaced from `low` to `high`."""
    accuracies = np.linspace(low, high, size).tolist()
    return [Worker(f"w{number:02d}", accuracy) for number, accuracy in enumerate(accuracies, first)]


def simulate(
    periods: Sequence[Period],
    *,
    seed: int = 0,
    project: str = "simulated",
    start: str = "2026-01-05",
    period_days: int = 7,
    controls: Controls | None = None,
    page_size: int | None = None,
    expert_rate: float = 0.0,
    reannotation: Reannotation | None = None,
) -> Simulation:
    """Run the periods one after another from `start`. The same arguments give the same result.

    The annotations always have project, task_id, worker_id, label and submitted_at. `reannotation` adds
    round, `controls` adds control_label, and `page_size` adds status, assignment_id and started_at.
    """
    rng = np.random.default_rng(seed)
    labels = pd.Index(list(dict.fromkeys(label for period in periods for label in period.shares)))
    names = pd.date_range(start, periods=len(periods), freq=f"{period_days}D").strftime("%Y-%m-%d")
    workers = _worker_table(periods, names, labels)
    task_period = np.repeat(np.arange(len(periods)), [period.tasks for period in periods])
    truth = np.concatenate([rng.choice(len(labels), p.tasks, p=_chances(p.shares, labels)) for p in periods])
    task_ids = _ids("t", len(truth))
    tasks = pd.DataFrame(
        {"project": project, "period": names[task_period], "task_id": task_ids, "true_label": labels[truth]}
    )

    rows = _assign(rng, periods, task_period, period_days, reannotation)
    if controls:
        rows = pd.concat([rows, _control_rows(rng, rows, workers, controls, len(truth))], ignore_index=True)
        chances = _chances(controls.shares or periods[0].shares, labels)
        # Exact shares, since a small random pool could miss a class.
        control_truth = np.searchsorted(chances.cumsum(), (np.arange(controls.tasks) + 0.5) / controls.tasks)
        truth = np.concatenate([truth, rng.permutation(control_truth)])
        task_ids = task_ids.append(_ids("c", controls.tasks))

    task, worker = rows["task"].to_numpy(), rows["worker"].to_numpy()
    is_control = task >= len(tasks)
    answers = pd.DataFrame(
        {
            "project": project,
            "task_id": task_ids[task],
            "worker_id": pd.Index(workers["worker_id"])[worker],
            "label": labels[_answer(rng, workers, worker, truth[task], is_control, labels)],
        }
    )
    if reannotation:
        answers["round"] = rows["round"]
    if controls:
        answers["control_label"] = labels[truth[task]].where(is_control)
    origin = np.datetime64(start, "s")
    if page_size:
        answers = answers.join(_pages(rng, rows, workers, page_size, origin))
        answers["label"] = answers["label"].mask(answers["status"] == "expired")
    else:
        answers["submitted_at"] = origin + rng.integers(rows["opens"].to_numpy(), rows["closes"].to_numpy())

    audited = tasks.loc[rng.random(len(tasks)) < expert_rate, ["project", "task_id", "true_label"]]
    experts = audited.rename(columns={"true_label": "label"}).reset_index(drop=True)
    workers.insert(0, "project", project)
    return Simulation(answers, experts, tasks, workers)


def _ids(prefix: str, count: int) -> pd.Index:
    return prefix + pd.RangeIndex(1, count + 1).astype(str).str.zfill(len(str(count)))


def _chances(shares: Mapping[str, float], labels: pd.Index) -> NDArray[np.float64]:
    weights = np.array([shares.get(label, 0.0) for label in labels], dtype=float)
    return weights / float(weights.sum())


def _worker_table(periods: Sequence[Period], names: pd.Index, labels: pd.Index) -> pd.DataFrame:
    """One row per period and worker. Elsewhere in this file, `worker` is a position in this table."""
    pools = []
    for name, period in zip(names, periods, strict=True):
        pool = pd.DataFrame([{"period": name, **vars(worker)} for worker in period.workers])
        if not pool.loc[pool["bias"] > 0, "bias_label"].isin(labels).all():
            raise ValueError(f"A worker with a bias needs a bias_label among {list(labels)}.")
        shares = pd.Series(_chances(period.shares, labels), labels)
        right_by_luck = shares.reindex(pool["bias_label"], fill_value=0).to_numpy()
        pool["true_accuracy"] = (1 - pool["bias"]) * pool["accuracy"] + pool["bias"] * right_by_luck
        pool["control_accuracy"] = pool["control_accuracy"].astype(float).fillna(pool["accuracy"])
        pools.append(pool)
    return pd.concat(pools, ignore_index=True)


def _pick_workers(rng: np.random.Generator, period: Period, tasks: int) -> Integers:
    """Different workers for each task. Redrawing repeats avoids a matrix of tasks by workers."""
    volume = np.array([worker.volume for worker in period.workers], dtype=float)
    if np.count_nonzero(volume) < period.votes:
        raise ValueError(f"{period.votes} votes a task need at least as many workers.")
    chances = volume / volume.sum()
    picks = rng.choice(len(volume), (tasks, period.votes), p=chances)
    unsettled = np.arange(tasks)
    while unsettled.size:
        block = np.sort(picks[unsettled], axis=1)
        repeats = np.diff(block, axis=1, prepend=-1) == 0
        block[repeats] = rng.choice(len(volume), repeats.sum(), p=chances)
        picks[unsettled] = block
        unsettled = unsettled[repeats.any(axis=1)]
    # Shuffled, so that a task's first votes are a fair subset of them.
    return rng.permuted(picks, axis=1)


def _assign(
    rng: np.random.Generator,
    periods: Sequence[Period],
    task_period: Integers,
    period_days: int,
    reannotation: Reannotation | None,
) -> pd.DataFrame:
    """One row per vote: its task, worker and round, and the span of seconds in which it is cast."""
    first_worker = np.cumsum([0] + [len(period.workers) for period in periods])

    def hand_out(tasks: Integers, round_number: int, day: int, days: int) -> pd.DataFrame:
        index = day // period_days
        picks = _pick_workers(rng, periods[index], len(tasks)) + first_worker[index]
        span = {"round": round_number, "opens": day * DAY, "closes": (day + days) * DAY}
        return pd.DataFrame({"task": tasks.repeat(picks.shape[1]), "worker": picks.ravel(), **span})

    parts = []
    for index in range(len(periods)):
        tasks = np.flatnonzero(task_period == index)
        parts.append(hand_out(tasks, 1, index * period_days, period_days))
        if reannotation:
            due = (index + 1) * period_days + reannotation.days
            if due < len(periods) * period_days:
                parts.append(hand_out(tasks[rng.random(len(tasks)) < reannotation.rate], 2, due, 1))
    return pd.concat(parts, ignore_index=True)


def _control_rows(
    rng: np.random.Generator, votes: pd.DataFrame, workers: pd.DataFrame, controls: Controls, first_task: int
) -> pd.DataFrame:
    first_round = votes[votes["round"] == 1]
    rows = first_round[rng.random(len(first_round)) < controls.rate]
    person = pd.factorize(workers["worker_id"])[0][rows["worker"].to_numpy()]
    met_before = rows.groupby(person).cumcount().to_numpy()
    starts_at = rng.integers(controls.tasks, size=len(workers))[person]
    return rows.assign(task=first_task + (starts_at + met_before) % controls.tasks)


def _answer(
    rng: np.random.Generator,
    workers: pd.DataFrame,
    worker: Integers,
    truth: Integers,
    is_control: NDArray[np.bool_],
    labels: pd.Index,
) -> Integers:
    accuracy = workers[["accuracy", "control_accuracy"]].to_numpy()[worker, is_control.astype(int)]
    wrong = (truth + rng.integers(1, max(len(labels), 2), len(truth))) % len(labels)
    honest = np.where(rng.random(len(truth)) < accuracy, truth, wrong)
    is_biased = rng.random(len(truth)) < workers["bias"].to_numpy()[worker]
    return np.where(is_biased, labels.get_indexer(pd.Index(workers["bias_label"]))[worker], honest)


def _pages(
    rng: np.random.Generator, rows: pd.DataFrame, workers: pd.DataFrame, size: int, origin: np.datetime64
) -> pd.DataFrame:
    """For each row, the status, id and times of its page, which all the page's rows share."""
    keys = ["opens", "closes", "worker"]
    sheet = rows.sample(frac=1, random_state=rng).groupby(keys).cumcount() // size
    grouped = rows.assign(sheet=sheet).groupby([*keys, "sheet"])
    pages = grouped.size().reset_index(name="tasks")
    habits = workers.iloc[pages["worker"].to_numpy()]
    typical = pages["tasks"].to_numpy() * habits["seconds"].to_numpy()
    seconds = np.ceil(typical * rng.lognormal(0, 0.3, len(pages))).astype(int)
    opens = pages["opens"].to_numpy()
    started = origin + rng.integers(opens, np.maximum(pages["closes"].to_numpy() - seconds, opens + 1))
    is_expired = rng.random(len(pages)) < habits["expired"].to_numpy()
    columns = {
        "status": np.where(is_expired, "expired", "approved"),
        "assignment_id": _ids("p", len(pages)),
        "started_at": started,
        "submitted_at": pd.Series(started + seconds).mask(is_expired),
    }
    return pd.DataFrame(columns).iloc[grouped.ngroup().to_numpy()].reset_index(drop=True)
