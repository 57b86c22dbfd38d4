"""The step that fits each question by its kind."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from ..blocks import MemoryBlocks
from ..engines import Engine, Part, Table
from ..figures import Audit, Question
from ..kinds import KINDS
from ..kinds.graded.metrics import TRIALS
from ..kinds.kind import RESULTS, Split, Work
from ..records import grouped
from ..review.costs import priced
from ..settings import Settings
from .checks import Outcome
from .evaluation import SCHEMAS, evaluations
from .tables import names_of, scopes_of

LABELS = [
    "question_key",
    "label_key",
    "label",
    "match_text",
    "position",
    "is_class",
    "class_index",
    "n_classes",
]
VOTES = ["task_key", "round", "worker_key", "label_key"]
VERDICTS = [
    *("task_key", "round", "question_key", "n_votes", "verdict_key", "expert_key", "known_key"),
    *("is_as_submitted", "is_audited", "is_sampled", "weight"),
]
PLACE = ["question_key", "period_key", "task_key", "worker_key", "label_key", "draw"]
ANSWERS = [
    *PLACE,
    "round",
    "truth_key",
    "is_as_submitted",
    "is_audited",
    "is_sampled",
    "is_control",
    "is_known",
    "is_later",
    "weight",
    *(f"bundle_{trial}" for trial in TRIALS),
]
EVALUATED = [
    *PLACE,
    *("round", "truth_key", "verdict_key", "weight", "rating", "true_rating", "prompt_draw", "cluster_draw"),
    *("is_model", "is_as_submitted", "is_audited", "is_random", "is_balanced", "is_picked", "cluster_key"),
    "is_control",
    *(f"bundle_{trial}" for trial in TRIALS),
]


def fit_questions(
    engine: Engine,
    settings: Settings,
    *,
    scopes: Table,
    problems: Table,
    labels: Table,
    workers: Table,
    skills: Table,
    votes: Table,
    verdicts: Table,
    answers: Table,
) -> Table:
    questions = grouped(engine.records(scopes, Question, is_whole_project=True), lambda each: each.kind)
    named = engine.read(labels, LABELS, is_named=True)
    accuracies = engine.read(skills, ["worker_key", "smoothed_accuracy"], is_whole_project=True)
    team = engine.read(workers, ["worker_key", "question_key"]).merge(accuracies, how="left")
    paired = {each.question_key for each in engine.records(problems, Audit, part="audits") if each.n_paired}
    slices = [f"slice_{number}" for number in range(1, len(settings.slices) + 1)]
    slice_names = {
        each.scope_key: (each.slice, str(each.slice_value))
        for each in scopes_of(engine, scopes)
        if each.slice and not each.is_delivery
    }

    judged = {
        each[:2]
        for each in engine.records(problems, Outcome, part="outcomes")
        if each.outcome == "model_vote"
    }
    names = names_of(engine, workers, "worker_key", "worker_id") if settings.columns.get("system") else {}

    def split(*selections: Callable[[], Table], key: str = "task_key") -> Split:
        """A table is not touched unless the kind asks for it."""
        return lambda prepare: engine.split([select() for select in selections], prepare, key)

    # The marts name every column, whichever kinds there are.
    parts = [Part(name, pd.DataFrame(), schema) for name, schema in {**RESULTS, **SCHEMAS}.items()]
    for name, own in questions.items():
        kind = KINDS[name]
        texts = ["text", "true_text"] * kind.is_set
        values = ["rating", "true_rating", *texts]
        columns = [*EVALUATED, *texts, *slices, *kind.columns, *["system_id"] * bool(names)]
        evaluated = partial(engine.select, answers, columns, kind=name, is_evaluated=True)
        of_kind = partial(
            engine.select,
            answers,
            [*ANSWERS, *values, *slices, *["delivery"] * bool(settings.deliveries)],
            kind=name,
        )
        work = Work(
            settings,
            own,
            named[named["question_key"].isin([each.question_key for each in own])],
            team,
            split(
                partial(engine.select, votes, [*VOTES, *slices]),
                partial(engine.select, verdicts, VERDICTS, kind=name),
            ),
            split(partial(of_kind, is_fitted=True)),
            split(evaluated, key="cluster_key"),
            split(partial(of_kind, is_expert_pair=True))
            if any(each.question_key in paired for each in own)
            else lambda _: MemoryBlocks([]),
            slice_names,
        )
        for result, rows in kind.aggregate(work):
            if result == "overlap" and isinstance(rows, pd.DataFrame):
                rows = priced(rows, settings)
            parts.append(Part(result, rows, RESULTS[result]))
        has_judges = any(each[1:3] in judged for each in own)
        parts += evaluations(kind, work, has_judges, names)
    return engine.write(*parts)
