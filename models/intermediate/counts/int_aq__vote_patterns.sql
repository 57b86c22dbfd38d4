-- One row per scope, pattern and label. Tasks with the same vote counts, verdict and expert label are
-- interchangeable, so one of them, `unit_key`, stands for `n_tasks`. Round 0 is only for scoring against
-- experts.
-- depends_on: {{ ref('stg_aq__problems') }}
with
    patterns as (
        select
            period_key, pattern, round, verdict_key, audit_key, min(task_key) as unit_key, count(*) as n_tasks
        from {{ ref('int_aq__verdicts') }}
        where round <= 1 and {{ annotation_quality.is_choice() }}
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
    {% if annotation_quality.slice_columns() %}
        ,

        -- A slice has only its own votes, but the project's verdict, which may have none of them.
        sliced_tasks as (
            select
                scope_key,
                counts.task_key,
                counts.round,
                verdict_key,
                audit_key,
                verdicts.n_votes > 1 as is_shared,
                {{ annotation_quality.set_fingerprint(annotation_quality.packed('counts.n_votes', 'label_key')) }}
                as pattern,
                cast(sum(counts.n_votes) as integer) as n_task_votes,
                {{ annotation_quality.any_true() }} (label_key = verdict_key) as has_verdict
            from {{ ref('int_aq__slice_labels') }} as counts
            inner join
                {{ ref('int_aq__verdicts') }} as verdicts
                on counts.task_key = verdicts.task_key
                and counts.round = verdicts.round
            group by 1, 2, 3, 4, 5, 6
        ),

        per_slice as (
            select
                scope_key,
                round,
                verdict_key,
                audit_key,
                is_shared,
                n_task_votes,
                has_verdict,
                min(task_key) as unit_key,
                count(*) as n_tasks
            from sliced_tasks
            group by scope_key, pattern, round, verdict_key, audit_key, is_shared, n_task_votes, has_verdict
        )
    {% endif %}

select
    per_scope.*,
    counts.label_key,
    counts.n_votes,
    cast(
        sum(counts.n_votes) over (
            partition by per_scope.scope_key, per_scope.round, per_scope.unit_key
        ) as integer
    ) as n_task_votes,
    sum(counts.n_votes) over (partition by per_scope.scope_key, per_scope.round, per_scope.unit_key)
    > 1 as is_shared,
    false as is_slice
from per_scope
inner join
    {{ ref('int_aq__task_labels') }} as counts
    on per_scope.unit_key = counts.task_key
    and per_scope.round = counts.round
{% if annotation_quality.slice_columns() %}
    union all
    select
        per_slice.scope_key,
        per_slice.round,
        verdict_key,
        audit_key,
        unit_key,
        n_tasks,
        label_key,
        n_votes,
        n_task_votes,
        is_shared,
        true
    from per_slice
    inner join
        {{ ref('int_aq__slice_labels') }} as counts
        on per_slice.scope_key = counts.scope_key
        and per_slice.unit_key = counts.task_key
        and per_slice.round = counts.round
    union all
    select
        scope_key,
        round,
        verdict_key,
        audit_key,
        unit_key,
        n_tasks,
        verdict_key,
        0,
        n_task_votes,
        is_shared,
        true
    from per_slice
    where not has_verdict
{% endif %}
