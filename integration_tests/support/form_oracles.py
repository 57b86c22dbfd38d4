"""A form's figures by the peers: the krippendorff package, nltk and scikit-learn."""

import json
from itertools import combinations

import krippendorff
import numpy as np
from nltk.metrics import agreement, distance


def alpha(votes, level):
    counts = votes.groupby(["task_id", "label"]).size().unstack(fill_value=0)
    domain = None if level == "nominal" else counts.columns.to_numpy(float)
    return krippendorff.alpha(value_counts=counts.to_numpy(), value_domain=domain, level_of_measurement=level)


def sets_of(texts):
    return texts.map(lambda text: frozenset(text.split("|")) - {"", "(none)"})


def set_alpha(votes, name):
    """nltk divides by zero on two empty sets."""
    between = getattr(distance, f"{name}_distance")
    rows = zip(votes["worker_id"], votes["task_id"], sets_of(votes["label"]), strict=True)
    return agreement.AnnotationTask(
        rows, lambda one, other: between(one, other) if one or other else 0
    ).alpha()


def ticks(texts, options):
    return np.array([[option in ticked for option in options] for ticked in sets_of(texts)])


def spans_of(text):
    """Of a JSON list of lists or of objects."""
    spans = json.loads(text) if text.startswith("[") else []
    rows = (
        [span[key] for key in ("start", "end", "label")] if isinstance(span, dict) else span for span in spans
    )
    return {(int(start), int(end), label) for start, end, label in rows}


def span_f1(votes):
    tasks = votes["label"].map(spans_of).groupby(votes["task_id"].to_numpy())
    pairs = [pair for _, answers in tasks for pair in combinations(answers, 2)]
    return sum(2 * len(one & other) for one, other in pairs) / sum(
        len(one) + len(other) for one, other in pairs
    )
