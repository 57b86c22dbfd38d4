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
    strata as (
        select
            verdicts.question_key,
            verdicts.period_key,
            coalesce(own_key, verdicts.verdict_key) as verdict_key,
            case when experts.is_random then experts.audit_key end as audit_key,
            coalesce(verdicts.weight, 1) as weight,
            count(*) as n_tasks
        from {{ ref('int_aq__verdicts') }} as verdicts
        inner join
            {{ aq.part('stg_aq__problems', 'audits') }} as audits
            on verdicts.question_key = audits.question_key
            and audits.is_random_per_verdict
        left join {{ aq.own_verdicts('first_counts') }} as own on verdicts.task_key = own.task_key
        left join {{ ref('stg_aq__expert_labels') }} as experts on verdicts.task_key = experts.task_key
        where verdicts.is_as_submitted and verdicts.is_choice
        group by 1, 2, 3, 4, 5
    )
select scope_key, verdict_key, audit_key, weight, cast(sum(n_tasks) as bigint) as n_tasks
from {{ aq.in_scopes('strata') }} as scoped
group by scope_key, verdict_key, audit_key, weight
