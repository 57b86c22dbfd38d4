-- One row per scope, trial, pattern and label. Tasks with the same vote counts, verdict and expert label are
-- interchangeable, so one of them, `unit_key`, stands for `n_tasks`. Round 0 is only for scoring against
-- experts, and round -1 is the first votes alone, where more were bought after a disagreement.
{% set aq = annotation_quality %}
{% set alike = 'round, verdict_key, audit_key, weight, n_task_votes, is_shared, trial, bundle' %}
with
    tasks as (
        select *, n_votes as n_task_votes, n_votes > 1 as is_shared
        from {{ aq.in_trials(ref('int_aq__verdicts')) }} as verdicts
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
        where trial = 0 or is_whole_project
        group by scope_key, pattern, {{ alike }}
    ),
    first_votes as (
        select votes.question_key, verdicts.period_key, slice_key, votes.task_key, label_key
        from {{ aq.ordered_votes() }} as votes
        inner join
            {{ ref('int_aq__verdicts') }} as verdicts
            on votes.task_key = verdicts.task_key
            and verdicts.round = 1
        where is_choice and not is_later
    ),
    -- Counts of only some of a task's votes. A slice has its own votes, but the project's verdict, which
    -- may have none of them.
    some_counts as (
        select
            scope_key,
            task_key,
            -1 as round,
            label_key,
            cast(count(*) as integer) as n_votes,
            scope_key = min(question_key) as is_tried
        from {{ aq.in_all_scopes('first_votes', is_per_task=false) }} as scoped
        group by scope_key, task_key, label_key
        {% if aq.slice_columns() %}
            union all
            select scope_key, task_key, round, label_key, n_votes, false
            from {{ ref('int_aq__slice_labels') }}
        {% endif %}
    ),
    some_tasks as (
        select
            scope_key,
            counts.task_key,
            counts.round,
            is_shared,
            trial,
            bundle,
            case
                when counts.round < 0
                then {{ aq.key_with_most('label_key', 'counts.n_votes') }}
                else min(coalesce(own_key, verdict_key))
            end as verdict_key,
            case when counts.round >= 0 then min(audit_key) end as audit_key,
            case when counts.round >= 0 then min(weight) end as weight,
            {{ aq.set_fingerprint(aq.packed('counts.n_votes', 'label_key')) }} as pattern,
            cast(sum(counts.n_votes) as integer) as n_task_votes,
            {{ aq.any_true() }} (
                label_key = coalesce(own_key, verdict_key) or counts.round < 0
            ) as has_verdict
        from (select * from some_counts {{ aq.with_own_verdicts() }}) as counts
        inner join tasks on counts.task_key = tasks.task_key and abs(counts.round) = tasks.round
        where trial = 0 or is_tried
        group by 1, 2, 3, 4, 5, 6
    ),
    some_units as (
        select scope_key, {{ alike }}, has_verdict, min(task_key) as unit_key, count(*) as n_tasks
        from some_tasks
        group by scope_key, pattern, {{ alike }}, has_verdict
    )
select scope_key, {{ alike }}, unit_key, n_tasks, label_key, n_votes, true as is_partial
from some_units
inner join (select *, task_key as unit_key from some_counts) as counts using (scope_key, unit_key, round)
union all
select scope_key, {{ alike }}, unit_key, n_tasks, verdict_key, 0, true
from some_units
where not has_verdict
union all
select scope_key, {{ alike }}, unit_key, n_tasks, label_key, n_votes, false
from units
inner join
    (select *, task_key as unit_key from {{ ref('int_aq__task_labels') }}) as counts using (unit_key, round)
