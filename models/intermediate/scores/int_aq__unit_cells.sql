-- One row per scope, comparison, sampling unit and confusion cell. A unit stands for `n_tasks` equal tasks,
-- each with `n` answers in the cell. A new comparison is one more select here.
{% set aq = annotation_quality %}
with
    patterns as (select * from {{ ref('int_aq__vote_patterns') }}),

    -- The label that would have shipped if no expert had been asked.
    audited as (
        select question_key, period_key, task_key, round, audit_key, blind_key
        from (select * from {{ ref('int_aq__verdicts') }} where is_audited) as verdicts
        inner join
            (
                select task_key, round, blind_key
                from {{ aq.part('int_aq__fit', 'tasks') }} as fitted
                where blind_key is not null
            ) as blind using (task_key, round)
    ),
    reannotated as (
        select
            original.question_key,
            original.period_key,
            original.task_key,
            original.round,
            original.verdict_key,
            later.later_key
        from {{ ref('int_aq__verdicts') }} as original
        inner join
            (
                select task_key, {{ aq.key_with_most('verdict_key', 'round') }} as later_key
                from {{ ref('int_aq__verdicts') }}
                where round > 1
                group by task_key
            ) as later
            on original.task_key = later.task_key
        where original.round = 1 and original.is_choice
    ),

    controls as (select * from {{ aq.control_answers() }} as answers where {{ aq.is_choice() }})

select
    scope_key,
    'vote_vs_verdict' as comparison,
    unit_key,
    n_tasks,
    verdict_key as reference_key,
    label_key as assigned_key,
    n_votes as n
from patterns
where round = 1 and is_shared and n_votes > 0
union all
select scope_key, 'vote_vs_expert', unit_key, n_tasks, audit_key, label_key, n_votes
from patterns
where audit_key is not null and n_votes > 0
union all
select scope_key, 'verdict_vs_expert', min(unit_key), cast(sum(n_tasks) as bigint), audit_key, verdict_key, 1
from patterns
where audit_key is not null and label_key = verdict_key
group by scope_key, audit_key, verdict_key
union all
select scope_key, 'best_vs_expert', min(task_key), count(*), audit_key, blind_key, 1
from {{ aq.in_all_scopes('audited') }} as tasks
group by scope_key, audit_key, blind_key
union all
select scope_key, 'reannotation_vs_original', min(task_key), count(*), verdict_key, later_key, 1
from {{ aq.in_all_scopes('reannotated') }} as tasks
group by scope_key, verdict_key, later_key
union all
select scope_key, 'vote_vs_control', task_key, 1, control_key, label_key, count(*)
from {{ aq.in_all_scopes('controls', is_per_task=false) }} as answers
group by scope_key, task_key, control_key, label_key
