-- One row per scope, pattern and label. Tasks with the same vote counts, verdict and expert label are
-- interchangeable, so one of them, `unit_key`, stands for `n_tasks`. Round 0 is only for scoring against
-- experts.
{% set aq = annotation_quality %}
{% set alike = 'round, verdict_key, audit_key, n_task_votes, is_shared' %}
with
    tasks as (
        select *, n_votes as n_task_votes, n_votes > 1 as is_shared
        from {{ ref('int_aq__verdicts') }}
        where round <= 1 and is_choice
    ),
    patterns as (
        select question_key, period_key, pattern, {{ alike }}, min(task_key) as unit_key, count(*) as n_tasks
        from tasks
        group by question_key, period_key, pattern, {{ alike }}
    ),
    units as (
        select scope_key, {{ alike }}, min(unit_key) as unit_key, cast(sum(n_tasks) as bigint) as n_tasks
        from {{ aq.in_scopes('patterns') }} as scoped
        group by scope_key, pattern, {{ alike }}
    )
{% if aq.slice_columns() %}
        ,
        -- A slice has only its own votes, but the project's verdict, which may have none of them.
        sliced_tasks as (
            select
                scope_key,
                task_key,
                round,
                verdict_key,
                audit_key,
                is_shared,
                {{ aq.set_fingerprint(aq.packed('counts.n_votes', 'label_key')) }} as pattern,
                cast(sum(counts.n_votes) as integer) as n_task_votes,
                {{ aq.any_true() }} (label_key = verdict_key) as has_verdict
            from {{ ref('int_aq__slice_labels') }} as counts
            inner join tasks using (task_key, round)
            group by 1, 2, 3, 4, 5, 6
        ),
        sliced as (
            select scope_key, {{ alike }}, has_verdict, min(task_key) as unit_key, count(*) as n_tasks
            from sliced_tasks
            group by scope_key, pattern, {{ alike }}, has_verdict
        )
    select scope_key, {{ alike }}, unit_key, n_tasks, label_key, n_votes, true as is_slice
    from sliced
    inner join
        (select *, task_key as unit_key from {{ ref('int_aq__slice_labels') }}) as counts using (
            scope_key, unit_key, round
        )
    union all
    select scope_key, {{ alike }}, unit_key, n_tasks, verdict_key, 0, true
    from sliced
    where not has_verdict
    union all
{% endif %}
select scope_key, {{ alike }}, unit_key, n_tasks, label_key, n_votes, false as is_slice
from units
inner join
    (select *, task_key as unit_key from {{ ref('int_aq__task_labels') }}) as counts using (unit_key, round)
