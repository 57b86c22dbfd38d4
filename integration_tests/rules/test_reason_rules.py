"""The reason, the next step and the remarks follow the decision, whatever the figures."""

import json
from itertools import product

import pytest
from rule_cases import figures

from aq_lib.figures import Finding, Gate
from aq_lib.review import reasons
from aq_lib.review.findings import Outcome, findings_of
from aq_lib.review.status import Decision, decision_of

ENDS = {"pass": (0.9, 0.85, 0.95), "fail": (0.5, 0.4, 0.6), "inconclusive": (0.82, 0.7, 0.9)}
SOURCES = {
    "shipped_accuracy": "best_vs_expert",
    "control_accuracy": "vote_vs_control",
    "fleiss_kappa": "votes",
}
WORDS = {"pass": "which meets", "fail": "which misses", "inconclusive": "it is unclear"}


@pytest.mark.parametrize("doubts", [[], ["empty_answers"]])
@pytest.mark.parametrize("statuses", list(product([*ENDS, None], repeat=3)))
def test_the_words_never_disagree_with_the_status(statuses, doubts):
    gates = [
        Gate(name, own, 0.8, *ENDS[own], comparison=SOURCES[name])
        for name, own in zip(SOURCES, statuses, strict=True)
        if own
    ]
    own = figures(gates=gates)
    outcome = Outcome(decision_of(own, doubts), blocking_codes=doubts)
    found, status = findings_of(own, outcome), outcome.decision.status
    reason = reasons.reason_of(outcome, found)
    assert {each for each, words in WORDS.items() if words in reason} <= {status}
    assert WORDS[status] in reason or status == "inconclusive"
    assert bool(reasons.next_step(outcome, found)) == (status != "pass" and not doubts)
    assert reason not in [each["diagnosis"] for each in json.loads(reasons.remarks_of(outcome, found))]


@pytest.mark.parametrize(
    ("gate", "expected"),
    [("shipped_accuracy", ["camps"]), ("control_accuracy", ["missed_class", "rare_class", "camps"])],
)
def test_an_audit_that_passes_silences_the_flaws_of_labels_that_do_not_ship(gate, expected):
    found = [
        Finding("missed_class", "", "", is_of_verdicts=True),
        Finding("rare_class", "", ""),
        Finding("camps", "", ""),
    ]
    outcome = Outcome(Decision("pass", gate, Gate(gate, "pass", 0.8, comparison=SOURCES[gate])))
    assert [each["code"] for each in json.loads(reasons.remarks_of(outcome, found))] == expected
