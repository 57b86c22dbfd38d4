"""Ids that may stand for more or fewer tasks and workers than they seem to."""

from collections.abc import Iterator, Sequence

from .. import limits
from ..figures import Question
from ..records import grouped
from .problem import DOUBT, ERROR, HINT, Problem, Tallies


def id_spellings(tallies: Tallies) -> Iterator[Problem]:
    """A few task ids can differ only in case or a zero by chance, but two workers' hardly do."""
    n_tasks = tallies.one("tasks").n
    found = [
        row
        for row in tallies.all("twin_ids")
        if row.name != "task" or (row.n >= limits.MIN_TWIN_TASKS and row.n > limits.MAX_TWIN_SHARE * n_tasks)
    ]
    if found:
        example = min(f'{row.name} "{row.example}"' for row in found)
        yield Problem(
            "id_spellings",
            DOUBT,
            f"Some ids are spelt two ways, such as {example}, and count as two. If they are one, make the "
            "spellings equal.",
            sum(row.n for row in found),
        )


def rounded_ids(tallies: Tallies) -> Iterator[Problem]:
    for row in tallies.all("rounded_id"):
        yield Problem(
            "rounded_ids",
            DOUBT,
            f'Ids such as "{row.example}" look rounded by a spreadsheet, so different ones may have become '
            "one. Export the file again, and open its ids as text.",
            row.n,
        )


def republished_tasks(tallies: Tallies) -> Iterator[Problem]:
    """A worker who meets one text under two ids shows that they are different tasks, except on MTurk."""
    same = tallies.one("same_content")
    if not _has_layout(tallies, "Amazon"):
        if (
            same.n_all > limits.MAX_SUPERSEDED_SHARE * same.n_among
            and same.n_all > limits.MIN_APART_SHARE * same.n
        ):
            yield Problem(
                "republished_tasks",
                DOUBT,
                f"{same.n_all} tasks have the same content as another that other workers did, and count as "
                f"tasks of their own. If they are the same, {_id_from_content(tallies)}",
                same.n_all,
            )
    elif same.n > limits.MAX_SUPERSEDED_SHARE * same.n_among:
        yield Problem(
            "republished_tasks",
            DOUBT,
            f"{same.n} HITs have the same inputs as another, and count as tasks of their own. If they were "
            'published again, list the Input columns as the id, as in aq_columns: {task_id: "Input.*"}.',
            same.n,
        )


def id_with_several_texts(tallies: Tallies) -> Iterator[Problem]:
    row = tallies.one("several_contents")
    if row.n >= limits.MIN_TWIN_TASKS and row.n > limits.MAX_TWIN_SHARE * row.n_among:
        yield Problem(
            "id_with_several_texts",
            DOUBT,
            f'{row.n} task ids, such as "{row.example}", stand for different content in different rows. If '
            f"each file or worker numbers the tasks its own way, {_id_from_content(tallies)}",
            row.n,
        )


def worker_meets_nobody(tallies: Tallies) -> Iterator[Problem]:
    """Where the rest work together. The tasks' content settles it, if the file has that."""
    shared, strangers, same = (
        tallies.one("shared_tasks"),
        tallies.one("strangers"),
        tallies.one("same_content"),
    )
    n_others_alone = shared.n_among - shared.n - strangers.n
    if (
        strangers.n_all >= max(limits.MIN_FOREIGN_ROWS, limits.MIN_STRANGER_SHARE * shared.n)
        and n_others_alone < limits.MAX_FOREIGN_SHARE * shared.n
        and (same.n or not same.n_among)
    ):
        yield Problem(
            "worker_meets_nobody",
            DOUBT,
            f'The worker "{strangers.example}" shares no task with anyone, although the others share theirs. '
            f"If their tasks are the same under other ids, {_id_from_content(tallies)}",
            strangers.n,
        )


def _has_layout(tallies: Tallies, *names: str) -> bool:
    return any(row.name.startswith(names) for row in tallies.all("layout"))


def _id_from_content(tallies: Tallies) -> str:
    columns = {"Label Studio": '"data.*"', "Argilla": '"fields.*"'}
    column = next((column for name, column in columns.items() if _has_layout(tallies, name)), "text")
    return f"name the column of their content as the id, as in aq_columns: {{task_id: {column}}}."


def worker_in_two_sets(tallies: Tallies, worker_ids: Sequence[str]) -> Iterator[Problem]:
    """Prodigy starts an annotator's id with the data set's name."""
    if _has_layout(tallies, "Prodigy"):
        people = grouped((name for name in worker_ids if "-" in name), lambda name: name.rpartition("-")[2])
        if found := [f'"{min(names)}" and "{max(names)}"' for names in people.values() if len(names) > 1]:
            yield Problem(
                "worker_in_two_sets",
                DOUBT,
                f"The workers {min(found)} may be one person in two data sets. If so, set aq_columns: "
                "{worker_id: _annotator_name}.",
                len(found),
            )


def items(question: Question, tallies: Tallies) -> Iterator[Problem]:
    """Those that a task sets against each other."""
    if (n := tallies.one("items").n) > limits.MAX_RANKED_ITEMS:
        yield Problem(
            "too_many_items",
            ERROR,
            f"{question.subject} compares {n} items, and a ranking takes {limits.MAX_RANKED_ITEMS}. Name the "
            "columns that hold the models with left and right in aq_questions, or set both to null to rank "
            "nothing.",
        )
    for row in tallies.all("unnamed_items"):
        yield Problem(
            "unnamed_items",
            HINT,
            f"{row.n} tasks do not name both of their items, so they are in no ranking. Name the columns "
            "with left and right in aq_questions.",
            row.n,
        )


def split_clusters(tallies: Tallies) -> Iterator[Problem]:
    for row in tallies.all("cluster"):
        if row.n > limits.MAX_SPLIT_TASK_SHARE * row.n_among:
            yield Problem(
                "split_clusters",
                DOUBT,
                f"{row.n} tasks have several values of cluster, so the intervals may be too narrow. In "
                "aq_columns, give cluster a column that all rows of a task share, such as its document.",
                row.n,
            )


def systems(question: Question, tallies: Tallies, is_by_label: bool) -> Iterator[Problem]:
    tasks, n_labels = tallies.one("tasks"), tallies.one("labels").n * is_by_label
    if tasks.n_all > limits.MAX_SYSTEMS or (tasks.n_all and n_labels > limits.MAX_SYSTEM_LABELS):
        yield Problem(
            "too_many_systems",
            ERROR,
            f"{question.subject} has {tasks.n_all} systems{f' and {n_labels} labels' * is_by_label}, and "
            "the limits are "
            f"{limits.MAX_SYSTEMS} systems and {limits.MAX_SYSTEM_LABELS} labels. Check the column that "
            "aq_columns "
            "names as the system.",
        )
    if tasks.n_among and (n := tasks.n - tasks.n_among):
        yield Problem(
            "tasks_without_system",
            DOUBT if n > limits.MAX_UNREAD_SHARE * tasks.n else HINT,
            f"{n} tasks name no system, and count for none. If a sheet gives each system only once, fill it "
            "down.",
            n,
        )
