"""The rows that pass between steps, and that rules judge. A float that is not known is NaN."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan, nan, sqrt
from typing import NamedTuple

from . import catalogue, limits
from .words import rounded


class Question(NamedTuple):
    question_key: int = 1
    project: str = "default"
    question: str = "label"
    kind: str = "choice"

    @property
    def subject(self) -> str:
        """The start of a message about it."""
        return f'Project "{self.project}"' + (
            "" if self.question == "label" else f', question "{self.question}"'
        )


class Worker(NamedTuple):
    """One person or model, on one question."""

    worker_key: int
    worker_id: str
    question_key: int = 1
    project: str = "default"


class Label(NamedTuple):
    label_key: int
    label: str
    match_text: str = ""
    question_key: int = 1
    is_class: bool = True


class Scope(NamedTuple):
    """A row of int_aq__scopes. The scope of a whole project has its question's key."""

    scope_key: int = 1
    question_key: int = 1
    project: str = "default"
    question: str = "label"
    kind: str = "choice"
    is_ordered: bool = False
    n_classes: int = 2
    period: str = "all"
    period_number: int | None = None
    is_recent: bool = False
    is_latest: bool = False
    may_be_open: bool = False
    is_tested: bool = True
    slice: str | None = None
    slice_value: str | None = None
    n_tasks: int = 0
    n_votes: int = 0
    n_control: int = 0
    n_controls: int = 0
    n_suspect: int = 0
    n_too_easy: int = 0
    n_overexposed: int = 0
    newest_second: float = nan

    @property
    def is_whole_project(self) -> bool:
        return self.scope_key == self.question_key

    @property
    def is_delivery(self) -> bool:
        """SQL counts the deliveries as one more slice."""
        return self.slice == "aq_deliveries"

    @property
    def has_suspect_controls(self) -> bool:
        return self.n_suspect > 0 and self.n_suspect >= round(
            limits.SUSPECT_CONTROLS_SHARE * self.n_controls, 9
        )

    @property
    def measured_as(self) -> str:
        """Its kind in the catalogue."""
        return "ordered" if self.is_ordered else self.kind


class Estimate(NamedTuple):
    value: float = nan
    ci_low: float = nan
    ci_high: float = nan
    n: int = 0
    comparison: str = ""
    metric: str = ""
    label_key: int | None = None
    scope_key: int = 1
    null_reason: str | None = None


class Gate(NamedTuple):
    gate: str
    status: str
    threshold: float = nan
    value: float = nan
    ci_low: float = nan
    ci_high: float = nan
    null_reason: str | None = None
    comparison: str | None = None
    is_built_in: bool = False
    is_upper_limit: bool = False
    is_decisive: bool = True
    scope_key: int = 1
    # A built-in limit on agreement, where close items may rightly split the votes.
    is_of_leaderboard: bool = False

    @property
    def role(self) -> str | None:
        return catalogue.HEADLINES[self.gate].role if self.gate in catalogue.HEADLINES else None

    @property
    def is_on_the_wrong_side(self) -> bool:
        return (
            rounded(self.value) > self.threshold
            if self.is_upper_limit
            else rounded(self.value) < self.threshold
        )

    def as_lower_limit(self) -> "Gate":
        """A limit on a rate of errors, as one on the rate of what is right."""
        if not self.is_upper_limit:
            return self
        ends = {"value": 1 - self.value, "ci_low": 1 - self.ci_high, "ci_high": 1 - self.ci_low}
        return self._replace(threshold=rounded(1 - self.threshold), is_upper_limit=False, **ends)  # type: ignore[arg-type]

    @property
    def stands_in_for_accuracy(self) -> bool:
        return self.is_built_in and self.role == "agreement"


class Evidence(NamedTuple):
    """What a kind's fit says of one worker with an answer that can be checked.

    A loss is how far an answer is from all other evidence, and `usual_loss` what their tasks let one expect.
    Informedness is how closely their answers follow that evidence: 0 if guessed, and 1 if right.
    """

    worker_key: int = 1
    question_key: int = 1
    n_judged: float = 0
    n_known: float = 0
    loss: float = nan
    usual_loss: float = 1
    # Of the answers. It is the unit in which a gap between two losses is measured.
    spread: float = 1
    # A loss that is a share of wrong answers has the number of answers that it is as good as, and any other
    # has a standard error.
    n_effective: float = nan
    loss_error: float = nan
    informedness: float = nan
    informedness_error: float = nan
    variance_ratio: float = nan
    # How much more they would lose with their answers shuffled.
    guess_gap: float = nan
    has_unusual_tasks: bool = False
    may_be_escalated: bool = False
    # The rest is for the words and the mart, and each kind fills in its own.
    estimated_accuracy: float = nan
    ci_low: float = nan
    ci_high: float = nan
    surplus: float = nan
    leniency: float = nan
    noise: float = nan
    missed_rate: float = nan
    wrong_label_rate: float = nan
    wrong_boundary_rate: float = nan
    extra_rate: float = nan
    dropped_rate: float = nan
    added_rate: float = nan
    changed_rate: float = nan

    @property
    def correlation(self) -> float:
        """With all other evidence. Unlike informedness, it does not fall with a narrow range of answers."""
        return self.informedness / self.variance_ratio**0.5 if self.variance_ratio > 1e-9 else 0

    @property
    def following_z(self) -> float:
        return self.correlation * sqrt(max(self.n_judged - 1, 0))


class Peers(NamedTuple):
    """The median worker of a question, among those with enough answers."""

    loss_ratio: float = nan
    informedness: float = nan
    leniency: float = nan

    def loss_in_place_of(self, worker: Evidence) -> float:
        """Some tasks are harder than others, so a worker is set against the median one on their own tasks."""
        return self.loss_ratio * worker.usual_loss

    def finds_lenient_or_harsh(self, worker: Evidence) -> bool:
        gap = abs(worker.leniency - self.leniency)
        return (
            worker.n_judged >= limits.JUDGE_MIN_ANSWERS and gap > limits.NOTABLE_LENIENCY * worker.spread**0.5
        )


class Ranked(NamedTuple):
    item: str
    rank: int = 1
    rank_low: int = 1
    rank_high: int = 1
    score: float = nan
    ci_low: float = nan
    ci_high: float = nan
    item_group: int = 1
    question_key: int = 1
    # 0 for the people.
    judge_key: int = 0


class Lead(NamedTuple):
    """What a table of systems or items does not show of its leader, for the scorer that speaks for it."""

    question_key: int = 1
    # 0 for the people.
    judge_key: int = 0
    # The label whose share is compared, if any.
    label: str | None = None
    # The further prompts or comparisons that would set the first two apart. It is 0 if they are.
    n_more: float = 0
    # Why more of the same would not: `side`, `raters`, `prompts` or `unlisted`.
    obstacle: str | None = None
    is_checked: bool = True
    is_of_systems: bool = False
    is_lowest_first: bool = False
    # A JSON list of the systems with which the leader shares no prompt.
    strangers: str = "[]"


class Severity(NamedTuple):
    """Two systems with other raters.

    Those of the first give `value` more, which is NaN if nothing shows it.
    """

    system_id: str
    other_system: str
    value: float = nan
    question_key: int = 1


class SideBias(NamedTuple):
    """How much more often the item shown left was chosen. `worker_key` is 0 for all people together."""

    value: float = nan
    ci_low: float = nan
    ci_high: float = nan
    n: int = 0
    is_biased: bool = False
    scope_key: int = 1
    worker_key: int = 0


class Team(NamedTuple):
    """How many of a scope's workers there is something to say of."""

    scope_key: int = 1
    n_flagged: int = 0
    n_to_remove: int = 0
    n_lenient_or_harsh: int = 0
    n_right_against_rest: int = 0


class ClassMix(NamedTuple):
    """What the classes of a scope's votes, audit and controls show. Only single labels have it."""

    scope_key: int = 1
    n_labels_given: int = 0
    # Audited tasks outside the experts' commonest class.
    n_other_audited: int = 0
    # The share of the control answers that would have to change class to look like the verdicts.
    control_mix_distance: float = nan


class Audit(NamedTuple):
    """A question's random expert labels, and what they can stand for."""

    question_key: int = 1
    n_audited: int = 0
    is_random: bool = True
    # Corrected prevalence works within each verdict, so it can use a sample that was drawn per verdict.
    is_random_per_verdict: bool = True
    # How its tasks differ from the others, if they do.
    difference: str | None = None
    # The factors that it is weighed by, and how many random checks it is then worth.
    weighed_by: str | None = None
    n_effective: float = nan
    is_clustered: bool = False
    # The tasks that several experts checked, and whether those were picked for a dispute.
    n_paired: int = 0
    is_paired_on_dispute: bool = False
    # Whether one of them wins their disputes, by siding with the workers.
    has_unequal_experts: bool = False
    # The shares of its tasks with three or more experts, and on which their label leads by no, one or two
    # experts.
    panel_share: float = 0
    tied_share: float = 0
    narrow_share: float = 1
    clear_share: float = 0


class UnauditedPart(NamedTuple):
    """A worker, period, batch or slice value without an audit. `rate` of its tasks would cover it."""

    title: str
    name: str
    n_tasks: float = nan
    rate: float = nan
    factor: str = "period"
    level: int = 0
    # A delivery's own gaps have its scope here.
    question_key: int = 1


class Unaudited(NamedTuple):
    """The share of a scope's tasks that lies in such parts."""

    scope_key: int
    share: float


class Reviewed(NamedTuple):
    """A scope's `n` reviewed answers of `n_all`, the share accepted, and what they are worth."""

    scope_key: int = 1
    n: int = 0
    n_all: int = 0
    value: float = nan
    n_effective: float = nan
    # The shares of all answers whose review was targeted, and so is not among those.
    picked_rejections: float = 0
    picked_approvals: float = 0


class Unchecked(NamedTuple):
    """The tasks of a scope that the audit queue can still draw, for an expert and for a reviewer."""

    n_unaudited: int
    n_unreviewed: int


class Checked(NamedTuple):
    """The share of a delivery that is known without sampling: 1 once all of it is checked."""

    scope_key: int
    share: float


class Escalation(NamedTuple):
    """A question that buys more votes when a task's first `n_first` disagree."""

    n_first: int
    # Whether the votes' times show which came first.
    is_timed: bool
    # On a scale, votes this far apart still count as agreeing.
    allowed_spread: float = 0
    question_key: int = 1


class ClassCheck(NamedTuple):
    """The share of a class's audited cases that the best labels found. A case counts for its worth."""

    label_key: int
    n_cases: float = 0
    value: float = nan
    ci_low: float = nan
    ci_high: float = nan
    # Its shares of the verdicts and of the votes.
    prevalence: float = nan
    vote_share: float = nan
    is_declared: bool = False
    scope_key: int = 1


class Widening(NamedTuple):
    """How many times as wide a whole project's interval would be, if this column were its `cluster`."""

    name: str
    comparison: str
    metric: str
    times: float
    # The audit took whole groups, and too few to show how they differ. `times` is then the most that it could
    # be.
    is_bound: bool = False
    label_key: int | None = None
    scope_key: int = 1


class Finding(NamedTuple):
    """Codes are stable; the words are not."""

    code: str
    diagnosis: str
    advice: str
    # The further random checks that would settle it.
    n_to_check: int = 0
    # It is about the plain verdicts, which are not what ships.
    is_of_verdicts: bool = False


@dataclass(frozen=True)
class Figures:
    """All that is known of one scope."""

    scope: Scope
    # By comparison, metric and label key.
    estimates: Mapping[tuple[str, str, int | None], Estimate] = field(default_factory=dict)
    gates: Sequence[Gate] = ()
    labels: Mapping[int, str] = field(default_factory=dict)
    team: Team = field(default_factory=Team)
    mix: ClassMix | None = None
    side_bias: SideBias = field(default_factory=SideBias)
    classes: Sequence[ClassCheck] = ()
    # How the question's work was drawn and checked, and this scope's share without an audit.
    audit: Audit = field(default_factory=Audit)
    unaudited_parts: Sequence[UnauditedPart] = ()
    unaudited_share: float = 0
    reviewed: Reviewed = field(default_factory=Reviewed)
    unreviewed_parts: Sequence[UnauditedPart] = ()
    unreviewed_share: float = 0
    # It is counted only for deliveries.
    unchecked: Unchecked | None = None
    escalation: Escalation | None = None
    widenings: Sequence[Widening] = ()
    # These four are of the whole project alone.
    workers: Sequence[Evidence] = ()
    ranking: Sequence[Ranked] = ()
    lead: Lead | None = None
    severity: Severity | None = None
    is_subjective: bool = False

    def metric(self, comparison: str, metric: str) -> Estimate:
        return self.estimates.get((comparison, metric, None), Estimate())

    def headline(self, name: str) -> Estimate:
        return self.metric(catalogue.HEADLINES[name].comparison, catalogue.HEADLINES[name].metric)

    def per_label(self, comparison: str, metric: str) -> dict[str, Estimate]:
        return {
            self.labels[key[2]]: found
            for key, found in self.estimates.items()
            if key[:2] == (comparison, metric) and key[2] is not None
        }

    def size(self, comparison: str) -> int:
        """The tasks behind a comparison."""
        return max((found.n for key, found in self.estimates.items() if key[0] == comparison), default=0)

    def limit(self, name: str, otherwise: float) -> float:
        return next((gate.threshold for gate in self.gates if gate.gate == name), otherwise)

    def is_low_on(self, role: str) -> bool:
        """Whether a figure with this role misses a limit that decides."""
        return any(
            gate.role == role and gate.is_decisive and gate.is_on_the_wrong_side for gate in self.gates
        )

    @property
    def limits_reviews(self) -> bool:
        return any(gate.role == "reviews" for gate in self.gates)

    @property
    def n_answers(self) -> int:
        return self.scope.n_votes + self.scope.n_control

    @property
    def is_leaderboard(self) -> bool:
        return any(gate.is_of_leaderboard for gate in self.gates)

    @property
    def has_only_models(self) -> bool:
        return not self.n_answers and self.size("worst_judge") > 0

    @property
    def _agreements(self) -> list[Estimate]:
        return [self.headline(name) for name, each in catalogue.HEADLINES.items() if each.role == "agreement"]

    @property
    def is_thin(self) -> bool:
        sizes = [
            self.size("vote_vs_control"),
            self.size("best_vs_expert"),
            self.size("reviews") * self.limits_reviews,
            *(each.n for each in self._agreements),
        ]
        return max(sizes) < limits.THIN_TASKS

    @property
    def is_one_answer(self) -> bool:
        if self.mix:
            return self.mix.n_labels_given == 1 and self.n_answers > 1
        return any(each.n for each in self._agreements) and all(
            isnan(each.value) for each in self._agreements
        )

    @property
    def can_be_judged(self) -> bool:
        return not self.is_thin and not self.is_one_answer

    @property
    def is_like_constant(self) -> bool:
        """Whether the labels that ship owe their accuracy to one common class."""
        has_other_classes = self.mix is None or self.mix.n_other_audited >= limits.MIN_OTHER_AUDITED
        return has_other_classes and self.metric("best_vs_expert", "mcc").value < limits.MIN_SHIPPED_MCC
