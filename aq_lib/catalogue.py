"""Every comparison and metric, declared once.

Intervals, the report and docs/catalogue.md read this module. `make generate` hands it to SQL, where it gives
the rows of aq_metrics, the scorecard's columns, the gates and the metrics that alerts watch.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    title: str
    no_data_reason: str
    # More of these would narrow its intervals.
    needs: str
    # What a confusion matrix has in its rows and its columns.
    reference: str = ""
    assigned: str = ""
    # `control` gives the gates control_precision and control_recall, which take a label.
    label_gate_prefix: str | None = None


COMPARISONS = {
    "best_vs_expert": Comparison(
        "Best labels against experts",
        "no random expert labels",
        "audited tasks",
        "Expert label",
        "Best label",
        "shipped",
    ),
    "verdict_vs_expert": Comparison(
        "Verdicts against experts",
        "no random expert labels",
        "audited tasks",
        "Expert label",
        "Verdict",
        "expert",
    ),
    "vote_vs_control": Comparison(
        "Answers to control tasks",
        "no control answers",
        "control tasks",
        "Control label",
        "Answer",
        "control",
    ),
    "vote_vs_expert": Comparison(
        "Votes against experts", "no random expert labels", "audited tasks", "Expert label", "Vote"
    ),
    "vote_vs_verdict": Comparison(
        "Votes against verdicts (agreement only)",
        "no task has two or more votes",
        "tasks with several votes",
        "Verdict",
        "Vote",
        "mv",
    ),
    "reannotation_vs_original": Comparison(
        "Later against first verdicts",
        "no task was annotated again",
        "re-annotated tasks",
        "First verdict",
        "Later verdict",
    ),
    "votes": Comparison("The votes alone", "no task has two or more votes", "tasks with several votes"),
}
MATRICES = tuple(name for name, comparison in COMPARISONS.items() if comparison.reference)


@dataclass(frozen=True)
class Metric:
    meaning: str
    # By comparison: why the metric can be NULL although there is data.
    comparisons: Mapping[str, str | None]
    # The highest value of every metric is 1.
    lowest: float = 0
    is_per_label: bool = False
    needs_scale: bool = False
    # In place of the comparison's.
    no_data_reason: str | None = None


ONE_REFERENCE = dict.fromkeys(MATRICES, "the reference has only one class")
UNUSED_LABEL = dict.fromkeys(MATRICES, "neither side uses the label")
ONE_LABEL = {"votes": "every vote is the same label"}
ONE_POSITION = {"votes": "every vote has the same position"}
AVERAGED = {"precision": "precision", "recall": "recall", "f1": "F1", "fbeta": "F-beta"}

METRICS = {
    "accuracy": Metric("The share of answers that equal the reference.", ONE_REFERENCE),
    "balanced_accuracy": Metric("The mean recall of the reference's classes.", ONE_REFERENCE),
    "mcc": Metric("The correlation of the answers with the reference.", ONE_REFERENCE, lowest=-1),
    "precision": Metric(
        "The share of the answers with this label that are right.",
        dict.fromkeys(MATRICES, "the label was never assigned"),
        is_per_label=True,
    ),
    "recall": Metric(
        "The share of this label's cases that were found.",
        dict.fromkeys(MATRICES, "the label is never the reference"),
        is_per_label=True,
    ),
    "f1": Metric("The harmonic mean of precision and recall.", UNUSED_LABEL, is_per_label=True),
    "fbeta": Metric("F1 with recall weighing `aq_beta` times as much.", UNUSED_LABEL, is_per_label=True),
    **{
        f"macro_{name}": Metric(f"The plain mean of the labels' {title}.", ONE_REFERENCE)
        for name, title in AVERAGED.items()
    },
    **{
        f"weighted_{name}": Metric(f"The labels' {title}, weighted by the reference.", ONE_REFERENCE)
        for name, title in AVERAGED.items()
    },
    "percent_agreement": Metric("The mean share of a task's pairs of votes that agree.", ONE_LABEL),
    "fleiss_kappa": Metric(
        "Agreement beyond chance, each task counting the same.",
        ONE_LABEL | {"reannotation_vs_original": "every verdict is the same label"},
        lowest=-1,
    ),
    "krippendorff_alpha": Metric(
        "Agreement beyond chance, each vote counting the same.", ONE_LABEL, lowest=-1
    ),
    "gwet_ac1": Metric("Agreement beyond chance that holds up when a class is rare.", ONE_LABEL, lowest=-1),
    "ordinal_alpha": Metric(
        "Krippendorff's alpha with the ordinal distance.", ONE_POSITION, lowest=-1, needs_scale=True
    ),
    "quadratic_kappa": Metric(
        "Kappa in which a miss counts by its squared distance.",
        dict.fromkeys(MATRICES, "both sides have one and the same position") | ONE_POSITION,
        lowest=-1,
        needs_scale=True,
    ),
    "credibility": Metric("The mean share of a task's votes that equal its verdict.", ONE_LABEL),
    "consistency": Metric("The mean posterior of the verdicts. It is not accuracy.", ONE_LABEL),
    "tie_rate": Metric("The share of tasks whose vote is tied.", ONE_LABEL),
    "prevalence": Metric(
        "The label's share of the verdicts.", {"votes": None}, is_per_label=True, no_data_reason="no votes"
    ),
    "corrected_prevalence": Metric(
        "The label's share, corrected by the expert sample.", {"verdict_vs_expert": None}, is_per_label=True
    ),
    "mean_skill": Metric(
        "The mean of the workers' skills. It has the range of `aq_skill_metric`.",
        {"votes": None},
        lowest=-1,
        no_data_reason="no worker has a skill",
    ),
}


@dataclass(frozen=True)
class Headline:
    """A column of the scorecard, which is also a gate."""

    comparison: str
    metric: str
    title: str
    built_in_limit: float | None = None
    # The report shows those that have one.
    report_note: str | None = None
    # Its built-in limit stands in for accuracy, and gives way to an audit.
    is_agreement: bool = False


HEADLINES = {
    "shipped_accuracy": Headline(
        "best_vs_expert",
        "accuracy",
        "Accuracy of the labels that ship",
        0.8,
        "Share of best labels that experts confirm.",
    ),
    "control_accuracy": Headline(
        "vote_vs_control", "accuracy", "Accuracy on controls", 0.8, "Share of control answers that are right."
    ),
    "control_mcc": Headline("vote_vs_control", "mcc", "MCC on controls"),
    "expert_accuracy": Headline(
        "verdict_vs_expert",
        "accuracy",
        "Accuracy against experts",
        report_note="Share of verdicts that experts confirm.",
    ),
    "expert_mcc": Headline("verdict_vs_expert", "mcc", "MCC against experts"),
    "mv_accuracy": Headline("vote_vs_verdict", "accuracy", "Agreement with verdicts"),
    "mv_mcc": Headline("vote_vs_verdict", "mcc", "MCC against verdicts"),
    "fleiss_kappa": Headline(
        "votes",
        "fleiss_kappa",
        "Instant consistency",
        0.4,
        "Fleiss kappa: workers' agreement beyond chance.",
        is_agreement=True,
    ),
    "krippendorff_alpha": Headline("votes", "krippendorff_alpha", "Krippendorff's alpha"),
    "consistency": Headline(
        "votes",
        "consistency",
        "Skill-weighted consistency",
        0.9,
        "Runs high on real data. It is not accuracy.",
        is_agreement=True,
    ),
    "credibility": Headline(
        "votes", "credibility", "Credibility", report_note="Share of votes that back their verdict."
    ),
    "longitudinal_kappa": Headline(
        "reannotation_vs_original",
        "fleiss_kappa",
        "Longitudinal consistency",
        report_note="Fleiss kappa between first and later verdicts.",
    ),
}


@dataclass(frozen=True)
class Watch:
    """A metric whose changes raise alerts."""

    phrase: str
    # The comparison of single answers whose errors show which workers are behind a change.
    witness: str | None = None


WATCHED = {
    ("votes", "fleiss_kappa"): Watch("agreement", "vote_vs_verdict"),
    ("votes", "prevalence"): Watch("the share of"),
    ("vote_vs_control", "accuracy"): Watch("control accuracy", "vote_vs_control"),
    ("verdict_vs_expert", "accuracy"): Watch("expert accuracy", "vote_vs_expert"),
}


def declared(comparison: str, metric: str) -> Metric:
    """A metric's entry. One that is left out is an error, so that it cannot vanish from the marts.

    >>> declared("votes", "fleiss_kappa").lowest
    -1
    """
    if metric not in METRICS or comparison not in METRICS[metric].comparisons:
        raise LookupError(
            f"{metric} of {comparison} is measured, but aq_lib/catalogue.py does not declare it."
        )
    return METRICS[metric]
