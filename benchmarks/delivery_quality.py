"""How often following n_to_check ends in a wrong verdict, and how many checks it takes.

delivery_quality.py          on the rules alone, with the package's own intervals
delivery_quality.py builds   through real builds, answering the audit queue of each
"""

import sys
from functools import cache
from math import ceil, sqrt
from statistics import NormalDist

import numpy as np
import pandas as pd

from aq_lib.figures import Estimate, Figures, Scope
from aq_lib.review.deliveries import Delivery, judged_delivery
from aq_lib.review.gates import INCONCLUSIVE, Applied, gates_of
from aq_lib.sampling.allowances import ENDS, with_checked
from aq_lib.settings import Limit
from aq_lib.stats.bootstrap import Bootstrap
from aq_lib.stats.intervals import z_of
from runner import built_tables

LIMIT, RISK, NEAR = 0.8, 0.05, 0.03
GAPS = (-0.1, -0.03, 0, 0.03, 0.1)
KEY: tuple[str, str, int | None] = ("best_vs_expert", "accuracy", None)
BOOTSTRAP = Bootstrap()


def fixed_plan(limit: float) -> int:
    """The checks of a single sample that has both risks at 3 points from the limit."""
    spreads = sum(sqrt(share * (1 - share)) for share in (limit - NEAR, limit + NEAR))
    return ceil((NormalDist().inv_cdf(1 - RISK) * spreads / (2 * NEAR)) ** 2)


@cache
def judged(n_right: int, n: int, n_tasks: int, limit: float) -> Delivery:
    estimates = {}
    if n:
        right, wrong = BOOTSTRAP.weights(np.array([n_right, n - n_right])) + BOOTSTRAP.imagined()[:2]
        (low,), (high,) = BOOTSTRAP.interval((right / (right + wrong))[None], n, 0)
        rows = with_checked(
            pd.DataFrame([Estimate(n_right / n, low, high, n, *KEY)]), {1: n / n_tasks}, KEY[:1]
        )
        estimates[KEY] = Estimate(*rows[ENDS].to_numpy()[0].tolist(), n, *KEY)  # type: ignore[call-arg]
    scope = Scope(2, slice="aq_deliveries", slice_value="one", n_tasks=n_tasks, n_votes=n_tasks)
    gates = gates_of(scope, [Applied(Limit("shipped_accuracy", limit))], estimates)
    return judged_delivery(Figures(scope, estimates, gates), (), z_of(0.95))[0]


def followed(
    gap: float, runs: int, limit: float = LIMIT, n_tasks: int = 10_000, step: int = 0
) -> pd.DataFrame:
    """Each run's last status, its checks and its looks. With a `step`, each look adds so many checks."""
    rng, found = np.random.default_rng(0), []
    for _ in range(runs):
        n_right = np.append(0, rng.permutation(np.arange(n_tasks) < round((limit + gap) * n_tasks)).cumsum())
        n = looks = 0
        while (row := judged(int(n_right[n]), n, n_tasks, limit)).status == INCONCLUSIVE and row.n_to_check:
            n, looks = min(n + (step or row.n_to_check), n_tasks), looks + 1
        found.append((gap, row.status, n, looks))
    return pd.DataFrame(found, columns=["gap", "status", "n_checked", "looks"])


def through_builds(each: int = 50, n_tasks: int = 2500) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    gaps = np.repeat([gap for gap in GAPS if gap], each)
    vendor = np.arange(len(gaps)).repeat(n_tasks)
    is_right = np.concatenate([rng.permutation(n_tasks) < round((LIMIT + gap) * n_tasks) for gap in gaps])
    truth, ids = rng.integers(2, size=len(vendor)), [f"t{n}" for n in range(len(vendor))]
    workers = 10 * vendor + rng.integers(4, size=len(vendor))
    answers = pd.DataFrame(
        {"task_id": ids, "worker_id": workers, "label": truth ^ ~is_right, "vendor": vendor}
    )
    truths = pd.DataFrame({"task_id": ids, "label": truth})
    settings = {"aq_deliveries": ["vendor"], "aq_gates": {"shipped_accuracy": LIMIT}}
    checked: set[str] = set()
    while True:
        experts = {"aq_expert_labels": truths[truths["task_id"].isin(checked)]} if checked else {}
        rows, queue = built_tables(
            ["aq_deliveries", "aq_queue"], "run", aq_annotations=answers, **experts, **settings
        )
        asked = queue["task_id"][queue["queue"] == "expert_audit"]
        print(
            f"{len(checked):,} checked, {rows['n_to_check'].sum():,} to check, {len(asked):,} queued",
            flush=True,
        )
        if asked.empty:
            return rows.assign(gap=gaps[rows["delivery"].astype(int)])
        checked |= set(asked)


def summary(runs: pd.DataFrame) -> pd.DataFrame:
    shares = pd.crosstab(runs["gap"], runs["status"], normalize="index").reindex(
        columns=["pass", "fail"], fill_value=0
    )
    return shares.join(
        runs.groupby("gap")[[name for name in ("n_checked", "looks") if name in runs]].mean()
    ).round(3)


if __name__ == "__main__":
    if sys.argv[1:] == ["builds"]:
        print(summary(through_builds()))
    for limit in () if sys.argv[1:] else (0.75, 0.8, 0.9):
        print(f"Limit {limit}, where a fixed plan takes {fixed_plan(limit)} checks")
        print(summary(pd.concat(followed(gap, 2000, limit) for gap in GAPS)))
    if not sys.argv[1:]:
        print("Looking after every 20 checks, whatever n_to_check says")
        print(summary(pd.concat(followed(gap, 500, step=20) for gap in GAPS[1:4])))
