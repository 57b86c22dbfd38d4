-- One row per period, pattern and label. Tasks with the same vote counts, verdict and expert label are
-- interchangeable, so one of them, `unit_key`, stands for `n_tasks`.
with
    patterns as (
        select
            project_key,
            period_key,
            pattern,
            verdict_key,
            audit_key,
            min(task_key) as unit_key,
            count(*) as n_tasks
        from {{ ref('int_aq__verdicts') }}
        where round = 1
        group by project_key, period_key, pattern, verdict_key, audit_key
    ),

    scoped as (
        select
            scope_key as period_key,
            verdict_key,
            audit_key,
            min(unit_key) as unit_key,
            cast(sum(n_tasks) as bigint) as n_tasks
        from {{ annotation_quality.in_own_period_and_all('patterns') }} as both_periods
        group by scope_key, pattern, verdict_key, audit_key
    )

select
    scoped.*,
    counts.label_key,
    counts.n_votes,
    cast(
        sum(counts.n_votes) over (partition by scoped.period_key, scoped.unit_key) as integer
    ) as n_task_votes
from scoped
inner join
    {{ ref('int_aq__task_labels') }} as counts on scoped.unit_key = counts.task_key and counts.round = 1
