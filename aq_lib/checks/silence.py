"""An empty set may mean not asked, skipped, or that nothing applies. These doubt what a file cannot say."""

from collections import Counter
from collections.abc import Iterator

from .. import limits
from ..settings import Asked
from .problem import DOUBT, WARNING, Problem, Tallies, Tally

SAY_WHICH = (
    "In aq_questions, give the question blank: answer if they mean that nothing applies, or blank: missing "
    "if they were skipped or never seen."
)


def unclear_blanks(
    tallies: Tallies, asked: Asked, exported: Counter[str], is_set_of_labels: bool, n_workers: int = 0
) -> Iterator[Problem]:
    """Of a question whose answers are sets."""
    sheet, short, empty = map(tallies.one, ("sheet_blank", "short_tasks", "empty_tasks"))
    if asked.says_blank:
        return
    if sheet.n > limits.MAX_SILENT_SHARE * sheet.n_among:
        sign = f"{sheet.n} cells are empty, and a sheet does not say whether their rater saw the task."
        yield Problem("unclear_silence", DOUBT, f"{sign} {SAY_WHICH}", sheet.n)
    elif (n := exported["unclear_silence"]) > limits.MAX_SILENT_SHARE * exported["answers"]:
        sign = f"{n} answers are wholly empty, and the export does not say whether they were skipped."
        yield Problem("unclear_silence", DOUBT, f"{sign} {SAY_WHICH}", n)
    elif min(empty.n, empty.n_among) >= limits.MIN_UNDISPUTED_BLANKS and not empty.n_all:
        sign = (
            f"{empty.n} tasks are empty for every worker. Workers often differ on the other tasks, but never "
            "on whether anything applies, so these may not be done yet."
        )
        yield Problem("unclear_silence", DOUBT, f"{sign} {SAY_WHICH}", empty.n)
    elif (
        short.n > limits.MAX_SHORT_TASK_SHARE * short.n_among
        and not short.n_all
        and _may_lack_rows(tallies.one("set_sizes"), n_workers)
        # Answers that were set aside leave tasks short too.
        and tallies.outcome("bad_span", "bad_box") < short.n
        # A row per tick shows only where some answer has two.
        and (tallies.outcome("further_tick") or not is_set_of_labels)
    ):
        yield Problem(
            "unclear_silence",
            DOUBT,
            f"No row says that a worker marked nothing, and {short.n} tasks have fewer workers than others. "
            "If every worker saw every task, give the question blank: no_row in aq_questions. If only some "
            "did, add an empty row for each. If no answer is missing, set blank: answer.",
            short.n,
        )


def _may_lack_rows(sizes: Tally, n_workers: int) -> bool:
    """A crowd's tasks always differ in their workers. There, the short ones must also have less to mark."""
    return 2 * sizes.n_all >= n_workers or sizes.n < limits.SHORT_TASK_SIZE_RATIO * sizes.n_among


def empty_expert_labels(tallies: Tallies, asked: Asked) -> Iterator[Problem]:
    """Where an expert's blank means that nothing applies, more of the workers say so too."""
    found = {row.name: row for row in tallies.all("expert_silence")}

    def gap(name: str) -> float:
        return _empty_share(found[name]) - _empty_share(found.get("", Tally("")))

    if row := found.get("undone in a queue"):
        yield Problem(
            "empty_expert_labels",
            DOUBT if gap(row.name) > limits.CLEAR_EMPTY_GAP else WARNING,
            f"{row.n} rows of the experts' queue are empty, and count as not done yet. Where nothing "
            "applies, write (none). If that holds for all of them, give the question blank: answer in "
            "aq_questions.",
            row.n,
        )
    row = found.get("nothing")
    if (
        row
        and row.n >= limits.MIN_APART_ROWS
        and gap(row.name) < limits.MIN_EMPTY_GAP
        and not asked.says_blank
    ):
        yield Problem(
            "empty_expert_labels",
            DOUBT,
            f"{row.n} expert labels are empty and count as nothing applies, but workers marked those tasks "
            "as often as others. If they are not done yet, remove their rows. Otherwise give the question "
            "blank: answer in aq_questions.",
            row.n,
        )


def _empty_share(row: Tally) -> float:
    return row.n_all / max(row.n_among, 1)
