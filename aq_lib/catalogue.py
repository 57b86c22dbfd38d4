"""Every comparison and metric, declared once.

It gives the rows of aq_metrics, the scorecard's columns, the gates and the metrics that alerts watch. The
report and docs/reference/catalogue.md read it too.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import NamedTuple

# How a question is measured. `ordered` is a choice whose labels have three or more positions.
PAIRWISE = ("pairwise",)
CHOICES = ("choice", "ordered", *PAIRWISE)
SPANS = ("spans",)
RANKING = ("ranking",)
BOXES = ("boxes",)
TEXT = ("text",)
RANKED = PAIRWISE + RANKING
RATING = ("rating",)
MULTI_SELECT = ("multi_select",)
EVERY_KIND = CHOICES + RATING + MULTI_SELECT + SPANS + RANKING + BOXES + TEXT


@dataclass(frozen=True)
class Comparison:
    title: str
    no_data_reason: str
    # More of these would narrow its intervals.
    needs: str
    # What a confusion matrix has in its rows and its columns.
    reference: str = ""
    assigned: str = ""
    # `control` gives gates such as control_recall and control_mae.
    gate_prefix: str | None = None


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
        "longitudinal",
    ),
    "expert_vs_expert": Comparison(
        "Experts against each other", "no audited task has two experts", "tasks with two experts"
    ),
    "reviews": Comparison("Reviewers' decisions", "no answer is marked as approved", "reviewed answers"),
    "votes": Comparison("The votes alone", "no task has two or more votes", "tasks with several votes"),
    "worst_judge": Comparison(
        "The worst model judge",
        "no model has been checked",
        "tasks that a model and a person share",
        gate_prefix="judge",
    ),
}
MATRICES = tuple(name for name, comparison in COMPARISONS.items() if comparison.reference)


@dataclass(frozen=True)
class Metric:
    meaning: str
    # By comparison: why the metric can be NULL although there is data.
    comparisons: Mapping[str, str | None]
    lowest: float = 0
    highest: float = 1
    kinds: tuple[str, ...] = CHOICES
    # Its gate is an upper limit on its distance from 0.
    is_error: bool = False
    is_per_label: bool = False
    # For a multi-select question it is per label, although it is not for a choice.
    is_per_option: bool = False
    # It has a value for all labels together, and one for each.
    is_also_per_label: bool = False
    needs_scale: bool = False
    # In place of the comparison's.
    no_data_reason: str | None = None


ONE_REFERENCE = dict.fromkeys(MATRICES, "the reference has only one class")
UNUSED_LABEL = dict.fromkeys(MATRICES, "neither side uses the label")
ONE_LABEL = {"votes": "every vote is the same label"}
ONE_POSITION = {"votes": "every vote has the same position"}
OF_JUDGES: dict[str, str | None] = {"worst_judge": None}
NO_SPANS = dict.fromkeys([*MATRICES, "votes"], "nobody marks a span")
NO_BOXES = dict.fromkeys([*MATRICES, "votes"], "nobody draws a box")
NO_WORDS = dict.fromkeys([*MATRICES, "votes"], "there is no word")
NO_REFERENCE_SPANS = dict.fromkeys(MATRICES, "the reference has no span")
SPAN_ERRORS = {
    "missed_rate": "that were missed",
    "wrong_label_rate": "that were marked with another label",
    "wrong_boundary_rate": "that were marked with other ends, or loosely",
}
SPELLINGS = {
    "f1": "F1",
    "fbeta": "F-beta",
    "mcc": "MCC",
    "mae": "mean error",
    "rmse": "usual error",
    "ac1": "AC1",
}
AVERAGED = {"precision": "precision", "recall": "recall", "f1": "F1", "fbeta": "F-beta"}

METRICS = {
    "accuracy": Metric(
        "The share of answers that equal the reference.", ONE_REFERENCE | OF_JUDGES, kinds=CHOICES + RANKING
    ),
    "cohen_kappa": Metric("A model's agreement with its reference, beyond chance.", OF_JUDGES, lowest=-1),
    "spearman": Metric(
        "The rank correlation of a model's ratings with its reference.",
        OF_JUDGES,
        lowest=-1,
        kinds=("ordered", *RATING),
    ),
    "coverage": Metric("The share of its tasks that a model answered.", OF_JUDGES),
    "rank_reliability": Metric(
        "The share of the spread of a leaderboard's scores that is not noise.", {"votes": None}, kinds=RANKED
    ),
    "position_bias": Metric(
        "The share of answers for the item shown left, less the share for the right.",
        {"votes": None},
        -1,
        kinds=PAIRWISE,
        is_error=True,
    ),
    "span_f1": Metric(
        "F1 of spans with the same start, end and label.", NO_SPANS, kinds=SPANS, is_also_per_label=True
    ),
    "overlap_f1": Metric(
        "F1 of the marked positions and their labels.", NO_SPANS, kinds=SPANS, is_also_per_label=True
    ),
    "span_precision": Metric(
        "The share of the marked spans that are exactly right.",
        dict.fromkeys(MATRICES, "no span is marked"),
        kinds=SPANS,
    ),
    "span_recall": Metric(
        "The share of the reference's spans that were found exactly.", NO_REFERENCE_SPANS, kinds=SPANS
    ),
    **{
        name: Metric(
            f"The share of the reference's spans or objects {fate}.",
            NO_REFERENCE_SPANS,
            kinds=SPANS + BOXES,
            is_error=True,
            is_also_per_label=True,
        )
        for name, fate in SPAN_ERRORS.items()
    },
    "extra_rate": Metric(
        "The share of the marked spans or boxes that stand for nothing in the reference.",
        dict.fromkeys(MATRICES, "no span is marked"),
        kinds=SPANS + BOXES,
        is_error=True,
        is_also_per_label=True,
    ),
    "box_f1": Metric(
        "F1 of boxes with the same label and enough overlap.",
        NO_BOXES,
        kinds=BOXES,
        is_also_per_label=True,
    ),
    "mean_iou": Metric(
        "The mean overlap of the boxes that match: their shared area over their joint one.",
        dict.fromkeys(NO_BOXES, "no boxes match"),
        kinds=BOXES,
        is_also_per_label=True,
    ),
    "word_error_rate": Metric("The edits of words, for each word.", NO_WORDS, 0, inf, TEXT, is_error=True),
    "character_error_rate": Metric(
        "The edits of characters, for each character.", NO_WORDS, 0, inf, TEXT, is_error=True
    ),
    **{
        f"{name}_rate": Metric(
            f"The words that were {name}, for each word of the reference.",
            dict.fromkeys(MATRICES, "there is no word"),
            0,
            inf,
            TEXT,
            is_error=True,
        )
        for name in ("dropped", "added", "changed")
    },
    "balanced_accuracy": Metric("The mean recall of the reference's classes.", ONE_REFERENCE),
    "mcc": Metric(
        "The correlation of the answers with the reference.",
        ONE_REFERENCE,
        lowest=-1,
        kinds=CHOICES + MULTI_SELECT,
    ),
    "precision": Metric(
        "The share of the answers with this label that are right.",
        dict.fromkeys(MATRICES, "the label was never assigned"),
        kinds=CHOICES + MULTI_SELECT + SPANS + BOXES,
        is_per_label=True,
    ),
    "recall": Metric(
        "The share of this label's cases that were found.",
        dict.fromkeys(MATRICES, "the label is never the reference"),
        kinds=CHOICES + MULTI_SELECT + SPANS + BOXES,
        is_per_label=True,
    ),
    "f1": Metric(
        "The harmonic mean of precision and recall.",
        UNUSED_LABEL,
        kinds=CHOICES + MULTI_SELECT + SPANS + BOXES,
        is_per_label=True,
    ),
    "fbeta": Metric("F1 in which recall has a weight of your choice.", UNUSED_LABEL, is_per_label=True),
    **{
        f"macro_{name}": Metric(f"The plain mean of the labels' {title}.", ONE_REFERENCE)
        for name, title in AVERAGED.items()
    },
    **{
        f"weighted_{name}": Metric(f"The labels' {title}, weighted by the reference.", ONE_REFERENCE)
        for name, title in AVERAGED.items()
    },
    "percent_agreement": Metric(
        "The mean share of a task's pairs of votes that agree.", ONE_LABEL, kinds=CHOICES + RANKING
    ),
    "fleiss_kappa": Metric(
        "Agreement beyond chance, each task counting the same.",
        ONE_LABEL | {"reannotation_vs_original": "every verdict is the same label"},
        lowest=-1,
        kinds=CHOICES + RANKING,
    ),
    "krippendorff_alpha": Metric(
        "Agreement beyond chance, each vote counting the same.",
        ONE_LABEL,
        lowest=-1,
        kinds=CHOICES + MULTI_SELECT + RANKING,
        is_per_option=True,
    ),
    "gwet_ac1": Metric(
        "Agreement beyond chance that holds up when a class is rare.",
        ONE_LABEL,
        lowest=-1,
        kinds=CHOICES + RANKING,
    ),
    "ordinal_alpha": Metric(
        "Krippendorff's alpha with the ordinal distance.",
        ONE_POSITION,
        lowest=-1,
        needs_scale=True,
        kinds=CHOICES + RATING,
    ),
    "interval_alpha": Metric(
        "Krippendorff's alpha with the squared difference.", ONE_POSITION, lowest=-1, kinds=RATING
    ),
    "icc": Metric("The reliability of one rating, by any rater.", ONE_POSITION, lowest=-1, kinds=RATING),
    "icc_of_mean": Metric("The reliability of a task's mean rating.", ONE_POSITION, lowest=-1, kinds=RATING),
    "mean_rating": Metric(
        "The mean of the tasks' mean ratings.", {"votes": None}, -inf, inf, RATING, no_data_reason="no votes"
    ),
    "mae": Metric(
        "The mean distance from the reference.", dict.fromkeys(MATRICES), 0, inf, RATING, is_error=True
    ),
    "rmse": Metric(
        "The root of the mean squared distance.", dict.fromkeys(MATRICES), 0, inf, RATING, is_error=True
    ),
    "closeness": Metric(
        "One less the mean squared distance over the variance: 0 for always giving the mean.",
        dict.fromkeys(MATRICES, "the reference has only one value"),
        -inf,
        kinds=RATING,
    ),
    "jaccard_alpha": Metric(
        "Krippendorff's alpha of sets, with Jaccard's distance.", ONE_LABEL, -1, kinds=MULTI_SELECT
    ),
    "masi_alpha": Metric(
        "Krippendorff's alpha of sets, with the stricter MASI distance.", ONE_LABEL, -1, kinds=MULTI_SELECT
    ),
    "micro_f1": Metric(
        "F1 over the ticks of all options.",
        dict.fromkeys(MATRICES, "neither side ticks an option"),
        kinds=MULTI_SELECT,
    ),
    "quadratic_kappa": Metric(
        "Kappa in which a miss counts by its squared distance.",
        dict.fromkeys(MATRICES, "both sides have one and the same position") | ONE_POSITION,
        lowest=-1,
        needs_scale=True,
    ),
    "credibility": Metric("The mean share of a task's votes that equal its verdict.", ONE_LABEL),
    "consistency": Metric("The mean posterior of the verdicts. It is not accuracy.", ONE_LABEL),
    "tie_rate": Metric("The share of tasks whose votes split evenly.", ONE_LABEL, is_error=True),
    "prevalence": Metric(
        "The label's share of the verdicts.",
        {"votes": None},
        kinds=CHOICES + MULTI_SELECT,
        is_per_label=True,
        no_data_reason="no votes",
    ),
    "vote_share": Metric(
        "The share of the votes that give the label. A scale has it for up to 11 points.",
        {"votes": None},
        kinds=CHOICES + MULTI_SELECT + RATING,
        is_per_label=True,
        no_data_reason="no votes",
    ),
    "corrected_prevalence": Metric(
        "The label's share, corrected by the expert sample.", {"verdict_vs_expert": None}, is_per_label=True
    ),
    "expert_agreement": Metric(
        "How well two experts agree: the share of equal labels, the F1 of their marks, the "
        "reliability of a rating, or 1 less the word error rate.",
        {"expert_vs_expert": "the experts gave only one answer"},
        lowest=-inf,
        kinds=EVERY_KIND,
    ),
    "acceptance_rate": Metric(
        "The share of the answers that reviewers accepted.",
        {"reviews": None},
        kinds=EVERY_KIND,
    ),
    "mean_skill": Metric(
        "The mean of the workers' skills.",
        {"votes": None},
        lowest=-1,
        no_data_reason="no worker has a skill",
    ),
}


# Figures that rules need, and that no mart lists.
CASES, FOUND, ERRORS = "cases", "found", "errors"
INTERNAL = {
    CASES: Metric("The audited cases of a label.", {"best_vs_expert": None}, highest=inf),
    FOUND: Metric("The recall of a scale's point, if a near value finds it.", {"best_vs_expert": None}),
    ERRORS: Metric("The wrong ticks of an answer.", dict.fromkeys(MATRICES), highest=inf),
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
    # What it shows for the status: `audit`, `reviews`, `controls`, or `agreement`, whose built-in limit
    # stands in for accuracy and gives way to an audit.
    role: str | None = None


HEADLINES = {
    "shipped_accuracy": Headline(
        "best_vs_expert",
        "accuracy",
        "Accuracy of the labels that ship",
        0.8,
        "Share of best labels that experts confirm.",
        "audit",
    ),
    "control_accuracy": Headline(
        "vote_vs_control",
        "accuracy",
        "Accuracy on controls",
        0.8,
        "Share of control answers that are right.",
        "controls",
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
        "Agreement beyond chance",
        0.4,
        "Fleiss kappa: 1 if workers always agree, and 0 if no more than by chance.",
        role="agreement",
    ),
    "krippendorff_alpha": Headline("votes", "krippendorff_alpha", "Krippendorff's alpha"),
    "consistency": Headline(
        "votes",
        "consistency",
        "Skill-weighted consistency",
        0.9,
        "How sure the verdicts are if better workers count more. It runs high, and is not accuracy.",
        role="agreement",
    ),
    "credibility": Headline(
        "votes", "credibility", "Credibility", report_note="Share of votes that back their verdict."
    ),
    "longitudinal_kappa": Headline(
        "reannotation_vs_original",
        "fleiss_kappa",
        "Agreement over time",
        report_note="Agreement beyond chance between first and later verdicts.",
    ),
    "shipped_closeness": Headline(
        "best_vs_expert",
        "closeness",
        "Closeness of the values that ship",
        0.6,
        "1 where they equal the experts', and 0 for always giving the mean.",
        "audit",
    ),
    "shipped_rmse": Headline(
        "best_vs_expert",
        "rmse",
        "Error of the values that ship",
        report_note="Their usual distance from the experts', in points.",
    ),
    "control_closeness": Headline(
        "vote_vs_control",
        "closeness",
        "Closeness on controls",
        0.5,
        "1 where answers equal the control's, and 0 for always giving the mean.",
        "controls",
    ),
    "ordinal_alpha": Headline(
        "votes",
        "ordinal_alpha",
        "Agreement on the order",
        0.5,
        "Ordinal alpha: a near miss counts for less than a far one.",
        "agreement",
    ),
    "interval_alpha": Headline("votes", "interval_alpha", "Agreement on the values"),
    "icc": Headline("votes", "icc", "Reliability of one rating"),
    "icc_of_mean": Headline(
        "votes",
        "icc_of_mean",
        "Reliability of the mean rating",
        # The plain mean then has about the closeness that an audit must show.
        0.7,
        "How well the means would agree with those of other raters, where 1 is fully.",
        "agreement",
    ),
    "mean_rating": Headline("votes", "mean_rating", "Mean rating", report_note="Each task counts the same."),
    "shipped_micro_f1": Headline(
        "best_vs_expert",
        "micro_f1",
        "F1 of the options that ship",
        0.8,
        "How well their ticks match the experts'.",
        "audit",
    ),
    "control_micro_f1": Headline(
        "vote_vs_control",
        "micro_f1",
        "F1 on controls",
        0.8,
        "How well the ticks match the control's.",
        "controls",
    ),
    "jaccard_alpha": Headline(
        "votes",
        "jaccard_alpha",
        "Agreement on the sets",
        0.4,
        "Jaccard alpha: sets that overlap agree in part.",
        "agreement",
    ),
    "masi_alpha": Headline("votes", "masi_alpha", "Strict agreement on the sets"),
    "shipped_span_f1": Headline(
        "best_vs_expert",
        "span_f1",
        "F1 of the spans that ship",
        0.8,
        "How well they match the experts', ends and label.",
        "audit",
    ),
    "control_span_f1": Headline(
        "vote_vs_control",
        "span_f1",
        "Span F1 on controls",
        0.8,
        "How well the spans match the control's.",
        "controls",
    ),
    "span_f1": Headline(
        "votes",
        "span_f1",
        "Agreement on the spans",
        0.6,
        "F1 between two workers, with the same ends and label.",
        "agreement",
    ),
    "overlap_f1": Headline(
        "votes",
        "overlap_f1",
        "Agreement on the marked text",
        0.7,
        "F1 between two workers, position by position.",
        "agreement",
    ),
    "shipped_box_f1": Headline(
        "best_vs_expert",
        "box_f1",
        "F1 of the boxes that ship",
        0.8,
        "How well they match the experts', where 1 is fully.",
        "audit",
    ),
    "control_box_f1": Headline(
        "vote_vs_control",
        "box_f1",
        "Box F1 on controls",
        0.8,
        "How well the boxes match the control's, where 1 is fully.",
        "controls",
    ),
    "box_f1": Headline(
        "votes",
        "box_f1",
        "Agreement on the boxes",
        0.6,
        "The share of one worker's boxes that another draws too.",
        "agreement",
    ),
    "mean_iou": Headline(
        "votes",
        "mean_iou",
        "Overlap of matching boxes",
        report_note="It is 1 where two workers draw the very same box.",
    ),
    "shipped_word_error_rate": Headline(
        "best_vs_expert",
        "word_error_rate",
        "Word errors in the texts that ship",
        0.1,
        "The share of the experts' words that they get wrong. Lower is better.",
        "audit",
    ),
    "control_word_error_rate": Headline(
        "vote_vs_control",
        "word_error_rate",
        "Word errors on controls",
        0.2,
        "The share of the control's words that are wrong. Lower is better.",
        "controls",
    ),
    # Two workers who each get a tenth wrong differ on about a fifth.
    "word_error_rate": Headline(
        "votes",
        "word_error_rate",
        "Word errors between workers",
        0.25,
        "The share of the words on which two workers differ. Lower is better.",
        "agreement",
    ),
    "character_error_rate": Headline(
        "votes",
        "character_error_rate",
        "Character errors between workers",
        report_note="The share of the characters on which two workers differ.",
    ),
    "acceptance_rate": Headline(
        "reviews",
        "acceptance_rate",
        "Share that reviewers accepted",
        report_note="Of the reviewed answers, weighed to all the work.",
        role="reviews",
    ),
    "rank_reliability": Headline(
        "votes",
        "rank_reliability",
        "Reliability of the leaderboard",
        0.7,
        "How much of the gaps between the items is real, where 1 is all and 0 is none.",
        "agreement",
    ),
    "position_bias": Headline(
        "votes",
        "position_bias",
        "Position bias",
        report_note="The share of answers for the left item, less the share for the right.",
    ),
}


@dataclass(frozen=True)
class Watch:
    """A metric whose changes raise alerts."""

    phrase: str
    # The comparison of single answers whose errors show which workers are behind a change.
    witness: str | None = None
    # If it is not watched for every kind that has it.
    kinds: tuple[str, ...] | None = None


WATCHED = {
    ("votes", "fleiss_kappa"): Watch("agreement", "vote_vs_verdict"),
    ("votes", "prevalence"): Watch("the share of"),
    ("vote_vs_control", "accuracy"): Watch("control accuracy", "vote_vs_control"),
    ("verdict_vs_expert", "accuracy"): Watch("expert accuracy", "vote_vs_expert"),
    ("votes", "ordinal_alpha"): Watch("agreement", "vote_vs_verdict", RATING),
    ("votes", "mean_rating"): Watch("the mean rating"),
    ("vote_vs_control", "closeness"): Watch("closeness to the controls", "vote_vs_control"),
    ("verdict_vs_expert", "closeness"): Watch("closeness to the experts", "vote_vs_expert"),
    ("votes", "jaccard_alpha"): Watch("agreement", "vote_vs_verdict"),
    ("vote_vs_control", "micro_f1"): Watch("F1 on controls", "vote_vs_control"),
    ("verdict_vs_expert", "micro_f1"): Watch("F1 against experts", "vote_vs_expert"),
    ("votes", "span_f1"): Watch("agreement", "vote_vs_verdict"),
    ("vote_vs_control", "span_f1"): Watch("span F1 on controls", "vote_vs_control"),
    ("verdict_vs_expert", "span_f1"): Watch("span F1 against experts", "vote_vs_expert"),
    ("votes", "box_f1"): Watch("agreement", "vote_vs_verdict"),
    ("vote_vs_control", "box_f1"): Watch("box F1 on controls", "vote_vs_control"),
    ("verdict_vs_expert", "box_f1"): Watch("box F1 against experts", "vote_vs_expert"),
    ("votes", "word_error_rate"): Watch("word errors between workers", "vote_vs_verdict"),
    ("vote_vs_control", "word_error_rate"): Watch("word errors on controls", "vote_vs_control"),
    ("verdict_vs_expert", "word_error_rate"): Watch("word errors against experts", "vote_vs_expert"),
}

# The metrics that findings, changes and the summary read. A large build has far more than they need.
REVIEWED = [
    *((headline.comparison, headline.metric) for headline in HEADLINES.values()),
    *WATCHED,
    *(("votes", name) for name in ("tie_rate", "percent_agreement")),
    *(
        ("reannotation_vs_original", name)
        for name in ("closeness", "micro_f1", "span_f1", "box_f1", "word_error_rate")
    ),
    *[("verdict_vs_expert", "recall"), ("best_vs_expert", "mcc"), ("vote_vs_expert", "accuracy")],
    *[("vote_vs_control", "recall"), ("expert_vs_expert", "expert_agreement")],
]


def is_of_deliveries(comparison: str, metric: str) -> bool:
    """Whether a delivery's own answers show it. Others rest on the whole team's verdicts or skills.

    >>> [is_of_deliveries("votes", name) for name in ("fleiss_kappa", "consistency")]
    [True, False]
    """
    if comparison == "votes":
        return metric.endswith(
            ("kappa", "alpha", "ac1", "agreement", "f1", "iou", "error_rate")
        ) or metric.startswith("icc")
    own = ("best_vs_expert", "verdict_vs_expert", "vote_vs_expert", "vote_vs_control", "reviews")
    return comparison in own and metric != "corrected_prevalence"


def sign_of(metric: str) -> int:
    """-1 for a metric of which less is better."""
    return -1 if metric in METRICS and METRICS[metric].is_error else 1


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


def kinds_in(comparison: str, metric: str) -> tuple[str, ...]:
    """A model's answer of any kind can equal the reference's."""
    is_of_any = comparison == "worst_judge" and metric != "spearman"
    return EVERY_KIND if is_of_any else METRICS[metric].kinds


def kinds_of(comparison: str, metric: str) -> tuple[str, ...]:
    """How a question must be measured to have one value of the metric.

    >>> kinds_of("votes", "ordinal_alpha"), kinds_of("votes", "krippendorff_alpha")
    (('ordered', 'rating'), ('choice', 'ordered', 'pairwise', 'ranking'))
    """
    found = declared(comparison, metric)
    lacking = ["choice", "pairwise"] * found.needs_scale + ["multi_select"] * found.is_per_option
    return tuple(kind for kind in kinds_in(comparison, metric) if kind not in lacking)


def watch_of(kind: str, comparison: str, metric: str) -> Watch | None:
    """
    >>> [bool(watch_of(kind, "votes", "ordinal_alpha")) for kind in ("rating", "choice")]
    [True, False]
    """
    watch = WATCHED.get((comparison, metric))
    return watch if watch and kind in (watch.kinds or METRICS[metric].kinds) else None


class GateRule(NamedTuple):
    comparison: str
    metric: str
    # Those that have one value of the metric, and those that have one for each label.
    kinds: tuple[str, ...]
    label_kinds: tuple[str, ...]


@cache
def gate_rules() -> Mapping[str, GateRule]:
    """By the gate's name. A prefix names the comparison; without one it is of the votes, or of what ships.

    >>> [gate_rules()[name][:2] for name in ("control_mae", "mae", "gwet_ac1")]
    [('vote_vs_control', 'mae'), ('best_vs_expert', 'mae'), ('votes', 'gwet_ac1')]
    """
    found = {}
    for name, metric in METRICS.items():
        for comparison in metric.comparisons:
            if prefix := COMPARISONS[comparison].gate_prefix:
                found[f"{prefix}_{name}"] = comparison, name
        found[name] = next(each for each in ("votes", *COMPARISONS) if each in metric.comparisons), name
    found |= {name: (headline.comparison, headline.metric) for name, headline in HEADLINES.items()}
    return {name: _gate_rule(*source) for name, source in found.items()}


def _gate_rule(comparison: str, name: str) -> GateRule:
    metric, kinds = METRICS[name], kinds_of(comparison, name)
    if metric.is_per_label:
        return GateRule(comparison, name, (), kinds)
    return GateRule(
        comparison, name, kinds, MULTI_SELECT * metric.is_per_option + kinds * metric.is_also_per_label
    )


class Measure(NamedTuple):
    """A metric in a labelling lead's words."""

    title: str
    meaning: str


def measure_of(comparison: str, metric: str) -> Measure:
    """
    >>> measure_of("votes", "fleiss_kappa").title, measure_of("vote_vs_control", "macro_f1").title
    ('Agreement beyond chance', 'Macro F1 (answers to control tasks)')
    """
    own = next(
        (each for each in HEADLINES.values() if (each.comparison, each.metric) == (comparison, metric)), None
    )
    name = " ".join(SPELLINGS.get(word, word) for word in metric.split("_"))
    title = (
        name[0].upper() + name[1:] + f" ({COMPARISONS[comparison].title.lower()})" * (comparison != "votes")
    )
    return Measure(own.title if own else title, (own and own.report_note) or METRICS[metric].meaning)


def gate_measure(gate: str) -> Measure:
    """
    >>> gate_measure("shipped_recall:spam").title
    'Recall (best labels against experts) of "spam"'
    """
    name, _, label = gate.partition(":")
    if name not in gate_rules():
        return Measure("Age of the newest vote", "It is counted in days.")
    found = measure_of(*gate_rules()[name][:2])
    return found._replace(title=found.title + f' of "{label}"' * bool(label))


class MetricRow(NamedTuple):
    kind: str
    comparison: str
    metric: str
    # Whether it has a row without a label even where it is not measured.
    is_expected: bool
    needs_scale: bool
    no_data_reason: str
    undefined_reason: str | None


def metric_rows() -> list[MetricRow]:
    return [
        MetricRow(
            kind,
            comparison,
            name,
            not (metric.is_per_label or (metric.is_per_option and kind in MULTI_SELECT))
            and comparison not in ("worst_judge", "expert_vs_expert", "reviews")
            and metric.kinds not in (PAIRWISE, RANKED),
            metric.needs_scale and kind in CHOICES,
            metric.no_data_reason or COMPARISONS[comparison].no_data_reason,
            undefined_reason,
        )
        for name, metric in METRICS.items()
        for comparison, undefined_reason in metric.comparisons.items()
        for kind in kinds_in(comparison, name)
    ]
