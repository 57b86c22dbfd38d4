-- One row per scope with random expert labels, verdict and expert label (NULL when unaudited): how many
-- tasks. The verdict is the one before relabelling, which skips audited tasks and so would make them unlike
-- the rest. `judge_key` is the model whose answers stand for the verdicts, or else 0.
{{ config(materialized=annotation_quality.internal('view')) }}

with
    first_counts as (
        select votes.task_key, votes.label_key, count(*) as n_votes
        from {{ ref('stg_aq__votes') }} as votes
        where
            not exists (
                select 1
                from {{ ref('stg_aq__targeted_votes') }} as targeted
                where votes.task_key = targeted.task_key and votes.worker_key = targeted.worker_key
            )
            and votes.round = 1
            and votes.task_key in (select task_key from {{ ref('stg_aq__targeted_votes') }})
        group by votes.task_key, votes.label_key
    ),

    first_verdicts as (
        select
            first_counts.task_key,
            first_counts.label_key,
            row_number() over (
                partition by first_counts.task_key
                order by
                    n_votes desc, {{ annotation_quality.tie_order('tasks.task_id', 1, 'labels.match_text') }}
            ) as place
        from first_counts
        inner join {{ ref('stg_aq__tasks') }} as tasks on first_counts.task_key = tasks.task_key
        inner join {{ ref('int_aq__labels') }} as labels on first_counts.label_key = labels.label_key
    ),

    strata as (
        select
            verdicts.period_key,
            coalesce(first_verdicts.label_key, verdicts.verdict_key) as verdict_key,
            case when experts.is_random then experts.label_key end as audit_key,
            count(*) as n_tasks
        from {{ ref('int_aq__verdicts') }} as verdicts
        left join first_verdicts on verdicts.task_key = first_verdicts.task_key and first_verdicts.place = 1
        inner join
            {{ ref('stg_aq__audit_checks') }} as checks
            on verdicts.question_key = checks.question_key
            and checks.is_random_per_verdict
        left join {{ ref('stg_aq__expert_labels') }} as experts on verdicts.task_key = experts.task_key
        where verdicts.is_as_submitted and {{ annotation_quality.is_choice('verdicts.question_key') }}
        group by 1, 2, 3
    ),

    per_scope as (
        select
            scope_key,
            verdict_key,
            audit_key,
            cast(sum(n_tasks) as bigint) as n_tasks,
            count(audit_key) over (partition by scope_key) > 0 as is_audited
        from {{ annotation_quality.in_scopes('strata') }} as scoped
        group by scope_key, verdict_key, audit_key
    ),

    -- A model's answers are corrected in the same way, by the experts' sample and by the people's.
    judged as (
        select
            period_key,
            worker_key,
            reference,
            model_key,
            case
                when reference = 'expert' then audit_key when not is_picked then verdict_key
            end as checked_key
        from {{ ref('int_aq__judge_votes') }}
        cross join
            (
                {{ annotation_quality.constant_rows({'reference': 'string'}, [['expert'], ['verdict']]) }}
            ) as sides
        where {{ annotation_quality.is_choice() }}
    ),

    by_judge as (
        select
            scope_key,
            worker_key,
            reference,
            model_key,
            checked_key,
            count(*) as n_tasks,
            count(checked_key) over (partition by scope_key, worker_key, reference) > 0 as is_audited
        from {{ annotation_quality.in_scopes('judged') }} as scoped
        group by scope_key, worker_key, reference, model_key, checked_key
    )

select scope_key, 0 as judge_key, 'expert' as reference, verdict_key, audit_key, n_tasks
from per_scope
where is_audited
union all
select scope_key, worker_key, reference, model_key, checked_key, n_tasks
from by_judge
where is_audited
