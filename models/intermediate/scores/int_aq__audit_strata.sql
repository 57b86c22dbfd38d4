-- One row per scope with random expert labels, verdict and expert label (NULL when unaudited): how many
-- tasks. The verdict is the one
-- before relabelling, which skips audited tasks and so would make them unlike the rest.
{% set aq = annotation_quality %}
with
    targeted as {{ aq.targeted_votes() }},
    first_counts as (
        select votes.task_key, votes.label_key, count(*) as n_votes
        from {{ ref('stg_aq__votes') }} as votes
        left join targeted on votes.task_key = targeted.task_key and votes.worker_key = targeted.worker_key
        where
            targeted.task_key is null
            and votes.round = 1
            and votes.task_key in (select task_key from targeted)
        group by votes.task_key, votes.label_key
    ),
    first_verdicts as (
        select
            first_counts.task_key,
            first_counts.label_key,
            row_number() over (
                partition by first_counts.task_key
                order by n_votes desc, {{ aq.tie_order('tasks.task_id', 1, 'labels.match_text') }}
            ) as place
        from first_counts
        inner join {{ ref('stg_aq__tasks') }} as tasks on first_counts.task_key = tasks.task_key
        inner join {{ ref('int_aq__labels') }} as labels on first_counts.label_key = labels.label_key
    ),
    strata as (
        select
            verdicts.question_key,
            verdicts.period_key,
            coalesce(first_verdicts.label_key, verdicts.verdict_key) as verdict_key,
            case when experts.is_random then experts.audit_key end as audit_key,
            coalesce(verdicts.weight, 1) as weight,
            count(*) as n_tasks
        from {{ ref('int_aq__verdicts') }} as verdicts
        inner join
            {{ aq.part('stg_aq__problems', 'audits') }} as audits
            on verdicts.question_key = audits.question_key
            and audits.is_random_per_verdict
        left join first_verdicts on verdicts.task_key = first_verdicts.task_key and first_verdicts.place = 1
        left join {{ ref('stg_aq__expert_labels') }} as experts on verdicts.task_key = experts.task_key
        where verdicts.is_as_submitted and verdicts.is_choice
        group by 1, 2, 3, 4, 5
    )
select scope_key, verdict_key, audit_key, weight, cast(sum(n_tasks) as bigint) as n_tasks
from {{ aq.in_scopes('strata') }} as scoped
group by scope_key, verdict_key, audit_key, weight
