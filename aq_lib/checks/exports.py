"""What the readers of files noticed on their way."""

import json
from collections import Counter
from collections.abc import Iterator

from .. import limits
from .problem import DOUBT, HINT, WARNING, Problem, Tallies


def counts_of(everything: Tallies) -> Counter[str]:
    return Counter(json.loads(row.example)["counts"] if (row := everything.one("export")).example else {})


def incomplete(counts: Counter[str]) -> Iterator[Problem]:
    n, n_predictions = counts["missing_answers"], counts["missing_predictions"]
    if n or counts["missing_last_page"]:
        is_large = not n or n > limits.MAX_SILENT_SHARE * (n + counts["answers"])
        sign = f"declares {n} more rows than it holds" if n else "points to a next page that it does not hold"
        yield Problem(
            "incomplete_export",
            DOUBT if is_large else WARNING,
            f"The export {sign}, so the figures describe only a part. Save every page, without a filter, "
            "and name them all with a glob in aq_annotations.",
            n,
        )
    elif n_predictions:
        yield Problem(
            "incomplete_export",
            WARNING,
            f"The export lists {n_predictions} predictions only by their ids, so those are not scored. "
            "Export it with the predictions in full.",
            n_predictions,
        )


def history(counts: Counter[str]) -> Iterator[Problem]:
    if n := counts["hidden_drafts"]:
        yield Problem(
            "hidden_drafts",
            DOUBT,
            f"{n} records are pending with as many answers as completed ones have. Some of those are drafts "
            "or were discarded, and this export does not say which. Export it with "
            "records.to_list(flatten=True) or to_datasets(), which keep each answer's status.",
            n,
        )
    if n := counts["joined_by_content"]:
        message = (
            f"The files number their tasks differently, so {n} ids were matched by their content. A task has "
            "the id of the first file that holds it. To keep each file's ids, set aq_columns: {task_id: id}."
        )
        yield Problem("joined_by_content", HINT, message, n)
    if (n := counts["predictions_shown"]) > limits.MAX_EDITED_SHARE * counts["answers"]:
        message = (
            f"{n} answers started from a prediction. People tend to keep one, so they may agree with the "
            "model and with each other more than they would alone."
        )
        yield Problem("predictions_shown", HINT, message, n)
    if (n := counts["edited_by_others"]) > limits.MAX_EDITED_SHARE * counts["answers"]:
        message = (
            f"{n} answers were last saved by someone other than their annotator, outside a review. The "
            "export does not hold what they were before, so any fix in them counts as the annotator's work."
        )
        yield Problem("edited_by_others", HINT, message, n)


def unnamed_workers(counts: Counter[str], is_named_otherwise: bool) -> Iterator[Problem]:
    if (n := counts["unnamed_workers"]) and not is_named_otherwise:
        message = (
            f"{n} answers name no worker, so they stand under (unnamed 1) and so on, and no figure about a "
            "worker "
            "holds. Export them from Labelbox again with the label details, or set aq_columns: {worker_id: "
            "aq_file}."
        )
        yield Problem("unnamed_workers", DOUBT, message, n)
