-- One row per scope, pattern and label. Tasks with the same vote counts, verdict and expert label are
-- interchangeable, so one of them, `unit_key`, stands for `n_tasks`. Round 0 is only for scoring against
-- experts.
-- depends_on: {{ ref('stg_aq__problems') }}
with
    patterns as (
        select
            period_key, pattern, round, verdict_key, audit_key, min(task_key) as unit_key, count(*) as n_tasks
        from {{ ref('int_aq__verdicts') }}
        where round <= 1
        group by period_key, pattern, round, verdict_key, audit_key
    ),

    per_scope as (
        select
            scope_key,
            round,
            verdict_key,
            audit_key,
            min(unit_key) as unit_key,
            cast(sum(n_tasks) as bigint) as n_tasks
        from {{ annotation_quality.in_scopes('patterns') }} as scoped
        group by scope_key, pattern, round, verdict_key, audit_key
    )

select
    per_scope.*,
    counts.label_key,
    counts.n_votes,
    cast(
        sum(counts.n_votes) over (
            partition by per_scope.scope_key, per_scope.round, per_scope.unit_key
        ) as integer
    ) as n_task_votes
from per_scope
inner join
    {{ ref('int_aq__task_labels') }} as counts
    on per_scope.unit_key = counts.task_key
    and per_scope.round = counts.round
