"""Chooses the rows that the report holds.

Nothing is measured here: rows are only counted, chosen and ordered.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import duckdb

from aq_lib.catalogue import HEADLINES
from report.marts import ReportError, rows
from report.wording import plainly

# The most rows of one list, and of one kind of list over all questions, that a page opens quickly with.
MOST_ROWS = 20_000
MOST_ROWS_IN_ALL = 200_000
MOST_DIFFERENCES, MOST_DIFFERENCES_IN_ALL = 5000, 20_000
MOST_BUILDS = 60
TARGETS = [0.8, 0.85, 0.9, 0.95, 0.98, 0.99]
MOST_CONFUSIONS = 8
MOST_VOTES_SHOWN = 30
MOST_LETTERS, MOST_ANSWER_LETTERS = 2000, 20_000
RATING_BINS = 20

SENTENCES = ("reason", "todo", "message", "diagnosis", "stand_in_reason", "advice")
WHOLE = "where period = 'all'"
SHOWN = " or ".join(
    f"(comparison = '{each.comparison}' and metric = '{each.metric}')" for each in HEADLINES.values()
)
TASK = "project, question, task_id"
WORKER = "project, question, worker_id"
PLAIN_TEXT = r"trim(regexp_replace(lower({}), '[^\pL\pN]+', ' ', 'g'))"
# The page shows how such an answer differs, in place of the other votes.
MARKED = ("spans", "boxes", "text")
FLAGS = "is_too_fast, is_single_answer, is_control_gamer, is_drifting, is_often_overdue, is_position_biased"
CHOICES = ("choice", "pairwise")
WITH_VOTES = f"left join ballots using ({TASK})"
# What a slice's report holds, from `votes`, which then has only that slice's.
OWN = {
    "workers": f"""
        select * exclude (period, period_start) from aq_workers {WHOLE}
            and ({WORKER}) in (select ({WORKER}) from people)
        order by action != 'remove', action != 'retrain', not list_contains([{FLAGS}], true), n_votes desc,
        worker_id""",
    "worker_periods": f"""
        select {WORKER}, period, control_accuracy, mv_accuracy, control_mae, mv_mae,
            coalesce(control_micro_f1, control_span_f1, control_box_f1) as control_f1,
            coalesce(mv_micro_f1, mv_span_f1, mv_box_f1) as mv_f1, control_word_error_rate, mv_word_error_rate
        from aq_workers semi join people using ({WORKER})
        inner join (select project, question, period, period_number from aq_scorecard)
            using (project, question, period)
        where period_number is not null order by action != 'remove', action != 'retrain', worker_id,
            period_number""",
    "worker_confusions": f"""
        select {WORKER}, best_label, label, count(*) as n, sum(count(*))
            over (partition by {WORKER}, best_label) as n_due
        from votes semi join (from aq_scorecard where kind in ('choice', 'pairwise', 'rating',
        'multi_select')) using (project, question)
        where round = 1 group by {WORKER}, best_label, label
        qualify label != best_label and row_number() over (partition by {WORKER}
            order by label = best_label, n desc, best_label, label) <= {MOST_CONFUSIONS}
        order by worker_id, n desc, best_label, label""",
    "mistakes": f"""
        select * exclude (place, kind) replace (if(kind in {MARKED}, null, votes) as votes)
        from mistakes {WITH_VOTES} order by place, worker_id""",
    "queues": f"select * rename (reason as why) from queued {WITH_VOTES} left join shipped using ({TASK}) "
    "order by rank, queue, task_id",
    "ratings": f"""
        with rated as (
            select project, question, label, try_cast(label as double) as value from votes
            semi join (from aq_scorecard where kind = 'rating') using (project, question)),
        scales as (
            select project, question, count(distinct label) > {RATING_BINS}
                and count(value) = count(*) as is_fine,
                min(value) as low, (max(value) - min(value)) / {RATING_BINS} as step
            from rated group by all)
        select project, question, count(*) as n, min(value) as low_value,
            if(is_fine, round(low + step * least(floor((value - low) / step), {RATING_BINS - 1}),
                2)::text, label) as point
        from rated inner join scales using (project, question) group by all order by low_value, point""",
}
SLICE = {
    "cards": """
        from (select distinct project, question, kind from aq_scorecard semi join people
            using (project, question)) order by project""",
    "metrics": """
        select * exclude (difference, is_different) from aq_slices semi join chosen
            using (project, slice, slice_value) order by label""",
}
PROJECT = {
    "cards": """
        select * exclude (built_at, diagnosis, advice) from aq_scorecard where period = 'all' or is_tested
        order by project, question, period != 'all'""",
    "periods": """
        select project, question, period, status, reason, is_held, n_tasks from aq_scorecard
        where period_number is not null order by period_number""",
    "held": """
        select project, question, task_id, tasks.period, if(length(best_label) <= 200, best_label, null) as
        best_label from aq_tasks as tasks semi join (select project, question, period as held from
        aq_scorecard where is_held) as own on (tasks.project, tasks.question) = (own.project, own.question)
        and held in ('all', tasks.period)
        where round = 1 order by task_id""",
    "builds": f"""
        select project, question, built_at, status, gate, value, ci_low, ci_high, n_tasks from aq_history
        where is_tested qualify count(*) over (partition by project, question) > 1
            and row_number() over (partition by project, question order by built_at desc) <= {MOST_BUILDS}
        order by built_at desc""",
    "targets": f"""
        with targets as (
            select distinct project, question, unnest([target_accuracy, {", ".join(map(str, TARGETS))}]) as
            target from aq_overlap_plan where expected_accuracy is not null)
        select project, question, target, n_votes, adaptive_votes, cost, adaptive_cost
        from targets left join (
            select project, question, target, n_votes, adaptive_votes, cost, adaptive_cost
            from targets inner join aq_overlap_plan using (project, question)
            where round(expected_accuracy, 10) >= target
            qualify row_number() over (partition by project, question, target order by n_votes) = 1
        ) using (project, question, target) order by target""",
    "deliveries": "from aq_deliveries order by not is_tested, status, delivery",
    "todos": "from aq_todos order by rank",
    "gates": "from aq_gates where is_tested order by status = 'pass', status, gate",
    "metrics": f"""
        select * exclude (period, period_start, period_number) from aq_metrics {WHOLE} order by label""",
    "series": f"""
        select project, question, period, comparison, metric, value, ci_low, ci_high from aq_metrics
        where period_number is not null and label is null and value is not null and ({SHOWN})
            order by period_number""",
    "alerts": """
        from aq_changes where is_alert order by period_number desc, metric, comparison, label""",
    "confusion": f"from aq_confusion {WHOLE} order by n desc, reference_label, assigned_label",
    "shares": f"""
        from aq_credibility {WHOLE} and resampling = 'votes_and_tasks'
        order by round(prevalence, 9) desc, label""",
    "controls": "from aq_control_tasks order by not is_suspect, accuracy, n_answers desc, task_id",
    "overlap": "from aq_overlap_plan where expected_accuracy is not null order by n_votes",
    "slices": "from aq_slices where label is null order by slice, slice_value",
    "rankings": "from aq_rankings order by ranked_by != 'humans', ranked_by, item_group, rank, item",
    "systems": "from aq_systems order by scored_by != 'humans', scored_by, label, rank, system",
    "differences": "from aq_system_differences where difference >= 0 order by scored_by != 'humans', "
    "scored_by, label, difference desc",
    "judges": f"from aq_judges {WHOLE} order by worker_id, not is_main",
    "judge_labels": f"from aq_judge_labels {WHOLE} order by worker_id, label",
    "judge_confusion": f"from aq_judge_confusion {WHOLE} order by n desc, reference_label, assigned_label",
    "warnings": "from aq_input_warnings order by not blocks_pass, code",
    "outcomes": "from aq_input_report where n > 0 order by n desc, outcome",
}

# A list's `columns` and its `rows`. The column `total` counts the rows before a long list was cut.
Listing = dict[str, Any]
Questions = dict[tuple[str, str], dict[str, Listing]]


@dataclass(frozen=True)
class Limit:
    """What a report is limited to. `slice` is a column and one of its values."""

    project: str | None = None
    slice: tuple[str, str] | None = None


def tables(has_slice: bool) -> list[str]:
    """Those that `read` needs."""
    listed = re.findall(r"\baq_\w+", " ".join([*PROJECT.values(), *OWN.values()]))
    staging = ["stg_aq__votes", "stg_aq__tasks", "stg_aq__workers", "stg_aq__slice_members"]
    return [*listed, "aq_votes", "aq_tasks", "aq_queue", *(staging if has_slice else ())]


def read(connection: duckdb.DuckDBPyConnection, limit: Limit) -> Questions:
    """Each question's lists.

    A queue is of the whole form, and stands under the question that needs each task most.
    """
    connection.execute(
        """create temp table projects as
        select distinct project from aq_scorecard where project = coalesce(?, project)""",
        [limit.project],
    )
    if limit.project and not rows(connection, "from projects"):
        known = _some(connection, "project", "aq_scorecard")
        raise ReportError(f"There is no project {limit.project}. There are: {known}.")
    _choose_votes(connection, limit)
    (size,) = rows(
        connection, f"select count(*) as n from aq_scorecard {WHOLE} and project in (from projects)"
    )
    most = max(min(MOST_ROWS, MOST_ROWS_IN_ALL // max(size["n"], 1)), 100)
    n_mistakes = max(min(MOST_DIFFERENCES, MOST_DIFFERENCES_IN_ALL // max(size["n"], 1)), 100)
    _choose_tasks(connection, limit, most, n_mistakes)
    questions: Questions = defaultdict(dict)
    # Rows that tie go by their other columns, so that every engine gives the same page.
    lists = {name: f"{query}, columns(*)" for name, query in (SLICE if limit.slice else PROJECT).items()}
    for name, query in (lists | OWN).items():
        own = "project, question" + ", queue" * (name == "queues")
        found = connection.sql(f"""
            select * exclude (aq_place), count(*) over (partition by {own}) as total
            from (select *, row_number() over () as aq_place from ({query})) where project in (from projects)
            qualify row_number() over (partition by {own} order by aq_place) <= {most} order by aq_place""")
        columns = [column for column in found.columns if column not in ("project", "question")]
        for project, question, *values in found.select(
            "project", "question", *(f'"{column}"' for column in columns)
        ).fetchall():
            listing = questions[project, question].setdefault(name, {"columns": columns, "rows": []})
            listing["rows"].append(
                [_shown(column, value) for column, value in zip(columns, values, strict=True)]
            )
    return {key: lists for key, lists in questions.items() if "cards" in lists}


def _shown(column: str, value: Any) -> Any:
    """Figures are rounded as in the package's sentences, and those sentences are put in the lead's words."""
    if isinstance(value, float):
        return round(value, 6) + 0.0
    if column in SENTENCES and value is not None:
        return plainly(value)
    if column == "remarks":
        return [
            each | {name: plainly(each[name]) for name in ("diagnosis", "advice")}
            for each in json.loads(value)
        ]
    return json.loads(value) if column == "error_rates" and value else value


def _some(connection: duckdb.DuckDBPyConnection, name: str, mart: str) -> str:
    return (
        ", ".join(
            row["name"]
            for row in rows(connection, f"select distinct {name} as name from {mart} order by 1 limit 20")
        )
        or "none"
    )


def _choose_votes(connection: duckdb.DuckDBPyConnection, limit: Limit) -> None:
    if not limit.slice:
        connection.execute(f"""
            create temp view votes as from aq_votes where project in (from projects);
            create temp view people as select {WORKER} from aq_workers {WHOLE}""")
        return
    connection.execute(
        """create temp table chosen as select distinct project, slice, slice_value from aq_slices
        where project in (from projects) and lower(slice) = lower(?) and lower(slice_value) = lower(?)""",
        limit.slice,
    )
    if not rows(connection, "from chosen"):
        known = _some(connection, "slice || '=' || slice_value", "aq_slices")
        raise ReportError(f"There is no slice {'='.join(limit.slice)}. The build's aq_slices gave: {known}.")
    # No mart says which slices a vote is in.
    connection.execute(f"""
        create temp table votes as from aq_votes semi join (
            select tasks.project, tasks.question, task_id, worker_id, round
            from stg_aq__votes inner join stg_aq__tasks as tasks using (task_key)
                inner join stg_aq__workers using (worker_key)
            where slice_key in (select slice_key from stg_aq__slice_members semi join chosen
                using (project, slice, slice_value))
        ) using ({TASK}, worker_id, round);
        create temp table people as select distinct {WORKER} from votes""")


def _choose_tasks(connection: duckdb.DuckDBPyConnection, limit: Limit, most: int, n_mistakes: int) -> None:
    """The tasks that the page shows, and their votes. Each worker and each mix-up gets its turn."""
    is_own = f"""({TASK}) in (select ({TASK}) from votes)
        and (reviewed_worker_id is null or (project, question,
            reviewed_worker_id) in (select ({WORKER}) from people))"""
    connection.execute(f"""
        create temp table queued as
        from aq_queue where ({is_own}) or {not limit.slice};

        create temp view shipped as
        select {TASK}, left(best_label, {MOST_ANSWER_LETTERS}) as best_label from aq_tasks where round = 1;
        create temp table differing as
        select {WORKER}, task_id, label, best_label, if(kind in {CHOICES}, verdict, null) as verdict,
            expert_label is not null as is_expert, task_text, left_item, right_item, kind,
            row_number() over (order by expert_label is null, round(best_label_probability, 9) desc,
                round(best_value_error, 9), task_id, worker_id) as turn
        from (select {TASK}, worker_id, label, best_label, expert_label from votes where round = 1)
        inner join (
            select {TASK}, verdict, task_text, left_item, right_item, best_label_probability, best_value_error
            from aq_tasks where round = 1) using ({TASK})
        inner join (select project, question, kind from aq_scorecard {WHOLE}) using (project, question)
        where case when kind = 'text' then {PLAIN_TEXT.format("label")} != {PLAIN_TEXT.format("best_label")}
            else label != best_label or kind in {CHOICES} and label != verdict end;
        create temp table mistakes as
        select * exclude (turn, share) replace (left(task_text, {MOST_LETTERS}) as task_text),
            count(*) over (partition by project, question) as n_in_all,
            row_number() over (partition by project, question order by share, turn) as place
        from (
            select *, least(row_number() over (partition by {WORKER} order by turn), if(kind in {CHOICES},
            row_number() over (partition by project, question, label, best_label order by turn), null)) as
            share from differing) qualify place <= {n_mistakes} and length(label) + length(best_label) <=
            {MOST_ANSWER_LETTERS}; create temp table ballots as
        select {TASK}, count(*) as n_shown_votes,
            list([worker_id, left(label, {MOST_ANSWER_LETTERS})] order by label,
                worker_id)[:{MOST_VOTES_SHOWN}] as votes
        from votes semi join (
            select {TASK} from queued qualify row_number() over (partition by project, question,
                queue order by rank) <= {most}
            union all select {TASK} from mistakes
        ) using ({TASK})
        where round = 1 group by all""")
