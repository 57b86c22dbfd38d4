"""Short ways to state the figures that a rule judges."""

from math import nan

from aq_lib import catalogue
from aq_lib.figures import Estimate, Figures, Gate, Scope

LABELS = {1: "ham", 2: "spam", 3: "eggs"}


def estimate(value, low=None, high=None, n=100):
    """An end that is not given is the value itself."""
    return Estimate(value, value if low is None else low, value if high is None else high, n)


def figures(scope=None, metrics=None, **given):
    """A headline goes by its name, and any other metric by its key. A number stands for its estimate."""
    metrics = dict(metrics or {})
    for name in given.keys() & catalogue.HEADLINES.keys():
        headline = catalogue.HEADLINES[name]
        metrics[headline.comparison, headline.metric, None] = given.pop(name)
    estimates = {key: each if isinstance(each, Estimate) else estimate(each) for key, each in metrics.items()}
    return Figures(scope or Scope(n_tasks=100, n_votes=300), estimates, labels=LABELS, **given)


def gate(name, status="pass", threshold=nan, value=0.5, **given):
    comparison = catalogue.gate_rules()[name].comparison
    return Gate(name, status, threshold, value, comparison=comparison, **given)


def built_in(name, status="pass", **given):
    return gate(name, status, is_built_in=True, **given)


def codes(found):
    return [each.code for each in found]
