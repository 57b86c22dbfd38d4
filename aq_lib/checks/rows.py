"""What can be wrong with the rows of aq_annotations."""

from collections import Counter
from collections.abc import Iterator, Sequence

from .. import limits
from ..settings import Asked, Settings
from ..words import percent
from .problem import DOUBT, ERROR, HINT, WARNING, Problem, Tallies

# Rows that were never meant to be a person's answer, and so are in no share.
NO_ANSWERS = (
    *("duplicate", "other_order", "expert_label", "model_vote", "model_control"),
    *("expired", "unfinished", "training", "unscored_control", "not_asked", "further_tick"),
)


def _n_answers(tallies: Tallies) -> int:
    return tallies.outcome() - tallies.outcome(*NO_ANSWERS)


def unreadable_value(everything: Tallies) -> Iterator[Problem]:
    if faults := everything.all("fault"):
        yield Problem("unreadable_value", ERROR, min(row.example for row in faults))


def no_usable_row(everything: Tallies, flaws: Sequence[str] = ()) -> Iterator[Problem]:
    """`flaws` are what the kinds say of the answers that they cannot read."""
    if everything.outcome("vote", "control", "model_vote"):
        return
    totals: Counter[str] = Counter()
    for row in everything.all("outcome"):
        totals[row.name] += row.n
    hint = ""
    if everything.outcome("conflicting", "duplicate"):
        hint = (
            " The rows repeat each task and worker, so task_id may be the wrong column. Name the right one "
            'with aq_columns: {task_id: "its name"}. If each row answers one question of a form, name that '
            'column with aq_columns: {question: "its name"}. If each row is one tick of several, give the '
            "question the kind multi_select in aq_questions."
        )
    elif everything.outcome("missing_id", "no_label"):
        hint = " Each row needs a task, a worker and a label; aq_columns says where they are."
    elif flaws:
        hint = f" {flaws[0]}"
    elif everything.outcome("foreign_answer"):
        hint = (
            " The control labels are in other words than the answers. Translate them with answers in "
            "aq_questions."
        )
    listed = ", ".join(f"{n} {name}" for name, n in sorted(totals.items())) or "it is empty"
    yield Problem("no_usable_row", ERROR, f"aq_annotations has no usable row: {listed}.{hint}")


def periods(everything: Tallies, settings: Settings) -> Iterator[Problem]:
    for project in sorted({row.project for row in everything.all("batch_named_all") if row.project}):
        message = (
            f'Project "{project}" has a batch named "all", the name of the whole project. Rename the batch.'
        )
        yield Problem("batch_named_all", ERROR, message, project=project)
    if settings.period and not everything.all("dated"):
        lacking = "batch" if settings.period == "batch" else "time"
        message = f"aq_period is {settings.period}, but no row has a {lacking}, so all are undated."
        yield Problem("no_periods", WARNING, message)


def repeated_answers(tallies: Tallies) -> Iterator[Problem]:
    n, n_answers = tallies.outcome("conflicting", "superseded"), _n_answers(tallies)
    if (
        tallies.outcome("conflicting") > limits.MAX_CONFLICTING_SHARE * n_answers
        or n > limits.MAX_SUPERSEDED_SHARE * n_answers
    ):
        yield Problem(
            "repeated_answers",
            DOUBT,
            f"{percent(n / n_answers)} of the rows repeat a task and worker, and are set aside. The ids may "
            "not tell the answers apart, as when each row answers another question or people share an "
            "account. Name the right columns with aq_columns, such as {question: criterion}, {task_id: "
            "[item, part]} or {worker_id: aq_file}. If tasks were annotated again, set aq_round_gap_days. "
            "If each row is one tick of several, give the question the kind multi_select in aq_questions.",
            n,
        )


def is_often_blank(tallies: Tallies) -> bool:
    blank = tallies.one("blank")
    return blank.n > limits.MAX_UNREAD_SHARE * blank.n_among


def empty_answers(tallies: Tallies, asked: Asked, is_another_answered: bool) -> Iterator[Problem]:
    """A form may ask a question only of some tasks. That is no doubt while another is answered."""
    if is_often_blank(tallies) and not asked.says_blank:
        blank = tallies.one("blank")
        yield Problem(
            "empty_answers",
            WARNING if is_another_answered else DOUBT,
            f"{percent(blank.n / blank.n_among)} of the answers are empty, and are set aside. The label may "
            "be in another column: name it with aq_columns. In aq_questions, blank: answer makes them a "
            "label, and blank: missing says that they are no answers.",
            blank.n,
        )


def missing_ids(tallies: Tallies) -> Iterator[Problem]:
    n, n_answers = tallies.outcome("missing_id"), _n_answers(tallies)
    if n > limits.MAX_UNREAD_SHARE * n_answers:
        yield Problem(
            "missing_ids",
            DOUBT,
            f"{percent(n / n_answers)} of the rows lack a task or a worker, and are set aside. The ids may "
            "be in other columns: name them with aq_columns. If a sheet gives each id only once, fill it "
            "down.",
            n,
        )


def work_set_aside(tallies: Tallies, is_reviewed: bool = False) -> Iterator[Problem]:
    """Under a limit on the acceptance rate, rejections are the evidence."""
    n, n_answers = tallies.outcome("skipped", *["rejected"] * (not is_reviewed)), _n_answers(tallies)
    if n > limits.MAX_DROPPED_SHARE * n_answers:
        yield Problem(
            "work_set_aside",
            DOUBT,
            f"{percent(n / n_answers)} of the rows are rejected or skipped, so agreement describes only the "
            "rest. If the status column means something else, leave it out with aq_columns: {status: null}.",
            n,
        )


def no_first_round(tallies: Tallies) -> Iterator[Problem]:
    votes, n_answers = tallies.one("votes_without_first_round"), _n_answers(tallies)
    if votes.n:
        is_wave = votes.n > max(
            limits.MAX_WAVE_SHARE * n_answers, limits.MIN_NEW_IN_WAVE_SHARE * votes.n_among
        )
        yield Problem(
            "no_first_round",
            DOUBT if is_wave or votes.n > limits.MAX_UNREAD_SHARE * n_answers else WARNING,
            f"{votes.n_all} tasks have no round 1, so they are in no figure. If the round column means a "
            "wave or a batch, set aq_columns: {batch: round, round: null}.",
            votes.n,
        )


def odd_values(tallies: Tallies) -> Iterator[Problem]:
    """Those of which one is enough."""
    for row in tallies.all("stray_time"):
        yield Problem(
            "stray_times",
            DOUBT,
            f"Some times lie far from the rest, such as {row.example}, and count as no time. They may be "
            "typos or placeholders. Correct them, or name another column with aq_columns: {submitted_at: "
            '"its name"}.',
            row.n,
        )
    if statuses := tallies.all("unknown_status"):
        names = '", "'.join(sorted(row.name for row in statuses))
        message = (
            f'The status "{names}" is unknown, so its rows count. To set them aside, call it "rejected".'
        )
        yield Problem("unknown_status", WARNING, message, sum(row.n for row in statuses))
    for row in tallies.all("round_overruled"):
        yield Problem(
            "targeted_in_later_round",
            WARNING,
            'Some rows have sample "targeted" and a round above 1. They count as more votes in round 1. For '
            "a re-annotation, leave sample empty.",
            row.n,
        )
    for row in tallies.all("late_repeat"):
        yield Problem(
            "late_repeats",
            HINT,
            f"Workers voted again on a task {limits.LATE_REPEAT_DAYS} or more days later ({row.n} times), "
            "and only their latest vote counts. If that was re-annotation, set aq_round_gap_days: "
            f"{limits.LATE_REPEAT_DAYS} to measure it.",
            row.n,
        )
    for row in tallies.all("layout_doubt"):
        yield Problem("layout_in_doubt", DOUBT, row.example, row.n)
