"""Puts the package's sentences in a labelling lead's words."""

import re
from functools import cache

from aq_lib import catalogue

PLACES = {
    "aq_workers": "the list of workers",
    "aq_control_tasks": "the list of controls",
    "aq_changes": "the list of alerts",
    "aq_confusion": "the table of mix-ups",
    "aq_slices": "the chart of slices",
    "best_label": "the best label",
    "best_value": "the best value",
    "expert_audit": "expert audit",
    "spot_check": "spot check",
}
# What stands in quotes is the user's own text.
NAME = re.compile(r'"[^"]*"|\b[a-z][a-z0-9]*(?:_[a-z0-9]+)+\b|(?<=limit: )\w+')
SENTENCE_END = re.compile(r'(?<=[.?]) (?=[A-Z0-9"])')
SETTING = re.compile(r"\baq_|\bthe gate \w|\bto null\b")


def _named(found: re.Match[str]) -> str:
    name = found[0]
    if name in catalogue.gate_rules():
        title = catalogue.gate_measure(name).title
        return title[0].lower() + title[1:] if title[1].islower() else title
    return PLACES.get(name, name)


@cache
def plainly(text: str) -> tuple[str, str]:
    """The sentences for the lead, and those that name a setting, which are for the engineer.

    >>> plainly('Raise shipped_accuracy of "fleiss_kappa". Set aq_gates.')
    ('Raise accuracy of the labels that ship of "fleiss_kappa".', 'Set aq_gates.')
    """
    lay, technical = [], []
    for sentence in SENTENCE_END.split(text):
        named = NAME.sub(_named, sentence)
        if SETTING.search(re.sub(r'"[^"]*"', "", named)):
            technical.append(sentence)
        else:
            lay.append(named)
    return " ".join(lay), " ".join(technical)
