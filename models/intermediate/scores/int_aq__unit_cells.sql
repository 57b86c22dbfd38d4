-- One row per scope, trial, comparison, sampling unit and confusion cell. A unit stands for `n_tasks` equal
-- tasks, each with `n` answers in the cell. A new comparison is one more select here.
{% set aq = annotation_quality %}
with
    patterns as (select * from {{ ref('int_aq__vote_patterns') }}),

    -- The label that would have shipped if no expert had been asked.
    audited as (
        select question_key, period_key, task_key, round, audit_key, weight, blind_key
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

    {% set drawn, shipped, unweighed = 'scope_key, trial, bundle', 'coalesce(own_key, blind_key)', 'cast(1 as %s)' % aq.double() %}
select
    {{ drawn }},
    'vote_vs_verdict' as comparison,
    unit_key,
    n_tasks,
    {{ unweighed }} as weight,
    verdict_key as reference_key,
    label_key as assigned_key,
    n_votes as n
from patterns
where round = 1 and is_shared and n_votes > 0
union all
select {{ drawn }}, 'vote_vs_expert', unit_key, n_tasks, weight, audit_key, label_key, n_votes
from patterns
where audit_key is not null and n_votes > 0
union all
select
    {{ drawn }},
    'verdict_vs_expert',
    min(unit_key),
    cast(sum(n_tasks) as bigint),
    weight,
    audit_key,
    verdict_key,
    1
from patterns
where audit_key is not null and label_key = verdict_key
group by {{ drawn }}, weight, audit_key, verdict_key
union all
select {{ drawn }}, 'best_vs_expert', min(task_key), count(*), weight, audit_key, {{ shipped }}, 1
from {{ aq.in_all_scopes(aq.in_trials('audited')) }} as tasks {{ aq.with_own_verdicts() }}
group by {{ drawn }}, weight, audit_key, {{ shipped }}
union all
select {{ drawn }}, 'reannotation_vs_original', min(task_key), count(*), 1, verdict_key, later_key, 1
from {{ aq.in_all_scopes(aq.in_trials('reannotated')) }} as tasks
group by {{ drawn }}, verdict_key, later_key
union all
select {{ drawn }}, 'vote_vs_control', task_key, 1, 1, control_key, label_key, count(*)
from {{ aq.in_all_scopes(aq.in_trials('controls'), is_per_task=false) }} as answers
group by {{ drawn }}, task_key, control_key, label_key
