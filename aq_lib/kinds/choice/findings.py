"""What the accuracy and the agreement of single labels show."""

from collections.abc import Iterator
from math import isnan

from ... import limits
from ...figures import Figures, Finding
from ...stats.intervals import ratio
from ...words import percent, rounded


def quality_findings(figures: Figures) -> Iterator[Finding]:
    rules = (on_controls, on_agreement, on_experts, on_what_ships, on_rounds, on_ties, on_control_mix)
    return filter(None, (rule(figures) for rule in rules))


def is_low_accuracy(figures: Figures, name: str) -> bool:
    """Low enough to look for a cause: it is under its limit, and its interval rules out good work."""
    found, ceiling = figures.headline(name), max(figures.limit(name, 0), limits.LOW_ACCURACY_CEILING)
    return (
        rounded(found.value) < figures.limit(name, limits.LOW_ACCURACY) and rounded(found.ci_high) < ceiling
    )


def on_controls(figures: Figures) -> Finding | None:
    if not is_low_accuracy(figures, "control_accuracy"):
        return None
    agreement = figures.headline("mv_accuracy").value
    if (
        rounded(agreement - figures.headline("control_accuracy").ci_high) > 0
        and rounded(agreement) >= limits.AGREEING_MV_ACCURACY
        and rounded(figures.headline("fleiss_kappa").value) >= limits.AGREEING_KAPPA
    ):
        return Finding(
            "crowd_against_controls",
            "Workers agree with each other more than with the control labels.",
            "Clarify the instructions, or check the controls.",
        )
    return Finding(
        "low_control_accuracy",
        "Workers often miss the control tasks.",
        "Improve the guidelines, and train or qualify the workers.",
    )


def on_agreement(figures: Figures) -> Finding | None:
    name = "ordinal_alpha" if figures.scope.is_ordered else "fleiss_kappa"
    is_low = rounded(figures.headline(name).value) < figures.limit(name, limits.LOW_KAPPA)
    if not is_low or figures.headline("fleiss_kappa").n < limits.THIN_TASKS:
        return None
    return _rare_class(figures) or _easy_controls(figures) or _low_agreement(figures)


def _rare_class(figures: Figures) -> Finding | None:
    shares = sorted(
        (-each.value, label)
        for label, each in figures.per_label("votes", "prevalence").items()
        if not isnan(each.value)
    )
    agreement = figures.metric("votes", "percent_agreement").value
    if (
        len(shares) > 1
        and -shares[1][0] < limits.RARE_CLASS_SHARE
        and agreement >= limits.RARE_CLASS_AGREEMENT
    ):
        return Finding(
            "rare_class",
            f"Workers agree {percent(agreement)} of the time, but little beyond chance, because "
            f'"{shares[1][1]}" is rare, at {percent(-shares[1][0])} of the verdicts, and they often '
            "disagree on it.",
            "Judge that class by its precision and recall against experts, and cover it in the guidelines.",
        )
    return None


def _easy_controls(figures: Figures) -> Finding | None:
    controls = figures.headline("control_accuracy")
    if (
        rounded(controls.value) >= limits.HIGH_CONTROL_ACCURACY
        and controls.ci_low >= limits.HIGH_CONTROL_ACCURACY_FLOOR
        and not is_low_accuracy(figures, "control_accuracy")
    ):
        return Finding(
            "controls_easier_than_tasks",
            "Workers do well on controls but disagree on real tasks: the controls are too easy.",
            "Add harder controls, and cover the disputed cases in the guidelines.",
        )
    return None


def _low_agreement(figures: Figures) -> Finding:
    has_few = ratio(figures.scope.n_votes, figures.scope.n_tasks) < limits.FEW_VOTES
    advice = "Cover the disputed cases in the guidelines" + (
        ", and use more reviewers per task." if has_few else "."
    )
    return Finding("low_agreement", "Agreement beyond chance is low.", advice)


def on_experts(figures: Figures) -> Finding | None:
    if is_low_accuracy(figures, "expert_accuracy"):
        advice = "Train the workers on the classes that aq_confusion shows mixed up."
        return Finding("low_expert_accuracy", "Experts often overrule the verdicts.", advice)
    return None


def on_what_ships(figures: Figures) -> Finding | None:
    if is_low_accuracy(figures, "shipped_accuracy"):
        return Finding(
            "low_shipped_accuracy",
            f"Experts overrule {percent(1 - figures.headline('shipped_accuracy').value)} of the best labels.",
            "Send out the relabel queue, and retrain the workers who are behind.",
        )
    return None


def on_rounds(figures: Figures) -> Finding | None:
    if figures.headline("longitudinal_kappa").ci_high < figures.limit(
        "longitudinal_kappa", limits.LOW_LONGITUDINAL_KAPPA
    ):
        return Finding(
            "unstable_verdicts",
            "Tasks often get another verdict when they are annotated again.",
            "Check whether the guidelines or their reading changed before you compare periods.",
        )
    return None


def on_ties(figures: Figures) -> Finding | None:
    if (rate := figures.metric("votes", "tie_rate").value) > limits.MAX_TIE_RATE:
        return Finding(
            "many_ties",
            f"The votes split evenly on {percent(rate)} of the tasks.",
            "Get another vote on those tasks.",
        )
    return None


def on_control_mix(figures: Figures) -> Finding | None:
    if (
        figures.mix
        and figures.mix.control_mix_distance > limits.MAX_CONTROL_MIX_DISTANCE
        and figures.scope.n_controls >= limits.CONTROL_MIX_MIN_CONTROLS
    ):
        return Finding(
            "controls_unlike_tasks",
            "The classes of the controls do not resemble those of the real tasks.",
            "Read control scores per class, or rebalance the controls.",
        )
    return None
