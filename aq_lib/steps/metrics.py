"""The steps behind aq_metrics and aq_credibility."""

from functools import partial
from typing import Any

import pandas as pd

from ..engines import Table, engine_for
from ..stats.bootstrap import Bootstrap
from ..stats.consistency import posterior
from ..stats.corrected_prevalence import corrected
from ..stats.credibility import credibility
from ..stats.estimates import estimates

SCOPE_AND_LABEL = {"scope_key": "integer", "label_key": "integer"}
INTERVAL = {"ci_low": "double", "ci_high": "double"}
ESTIMATE = SCOPE_AND_LABEL | {"n": "bigint", "value": "double"} | INTERVAL


def estimate_metrics(session: Any, settings: Table, cells: Table, patterns: Table, classes: Table) -> Table:
    engine = engine_for(session)
    given = engine.read(settings).iloc[0]
    estimate = partial(
        estimates, classes=engine.read(classes), bootstrap=bootstrap_of(given), beta=given["beta"]
    )
    return engine.write_by_key(
        "scope_key",
        [cells, patterns],
        lambda cells, patterns: estimate(cells, _first_round(patterns)),
        ESTIMATE | {"comparison": "string", "metric": "string"},
    )


def correct_prevalence(session: Any, settings: Table, strata: Table, classes: Table) -> Table:
    engine = engine_for(session)
    bootstrap = bootstrap_of(engine.read(settings).iloc[0])
    labels = dict(iter(engine.read(classes).groupby("scope_key")["label_key"]))
    keys = {"scope_key": "integer", "judge_key": "integer", "reference": "string"}
    found = [
        corrected(rows, labels.get(key[0], rows["verdict_key"]), bootstrap).assign(**rows[list(keys)].iloc[0])
        for key, rows in engine.read(strata).groupby(list(keys))
    ]
    return engine.write(pd.concat(found or [pd.DataFrame()]), ESTIMATE | keys)


def resample_prevalence(session: Any, settings: Table, patterns: Table) -> Table:
    engine = engine_for(session)
    confidence = engine.read(settings)["confidence"].iloc[0]
    return engine.write_by_key(
        "scope_key",
        [patterns],
        lambda patterns: credibility(_first_round(patterns).query("~is_slice"), confidence),
        SCOPE_AND_LABEL | {"resampling": "string", "prevalence": "double", "mean": "double"} | INTERVAL,
    )


def task_consistency(session: Any, evidence: Table, tasks: Table) -> Table:
    engine = engine_for(session)
    schema = {"task_key": "bigint", "round": "integer", "consistency": "double"}
    return engine.write_blocks(engine.split([evidence], posterior, tasks), schema)


def _first_round(patterns: pd.DataFrame) -> pd.DataFrame:
    return patterns[patterns["round"] == 1]


def bootstrap_of(settings: "pd.Series[Any]") -> Bootstrap:
    return Bootstrap(float(settings["confidence"]), int(settings["bootstrap_samples"]), int(settings["seed"]))
