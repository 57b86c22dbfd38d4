-- One row per question, vote pattern, true label and voted label, for the overlap plan. Truth is the random
-- expert sample when it is large enough, and otherwise the best label, which is true for `n_true` of
-- `n_tasks`.
{% set limits = annotation_quality.limits() %}
with
    audits as (
        select question_key, count(*) as n_audited, max(n_votes) > 1 as has_shared_tasks
        from {{ ref('int_aq__verdicts') }}
        where audit_key is not null and {{ annotation_quality.is_choice() }}
        group by question_key
        having count(*) >= {{ limits.plan_min_audited_tasks }}
    ),

    tasks as (
        select question_key, task_key, round, pattern, audit_key as true_key, 1 as probability
        from {{ ref('int_aq__verdicts') }}
        where audit_key is not null and question_key in (select question_key from audits)
        union all
        select question_key, task_key, round, pattern, best_key, best_probability
        from {{ ref('int_aq__best_labels') }}
        where best_probability is not null and question_key not in (select question_key from audits)
    ),

    patterns as (
        select
            question_key,
            round,
            true_key,
            min(task_key) as unit_key,
            count(*) as n_tasks,
            {{ annotation_quality.round_to('sum(probability)', 9) }} as n_true
        from tasks
        group by question_key, round, pattern, true_key
    )

select
    patterns.question_key,
    patterns.unit_key,
    audits.question_key is not null as is_audited,
    -- The tasks that must have a number of votes for it to count as measured.
    case
        when audits.question_key is not null
        then
            cast(
                greatest(
                    {{ limits.plan_min_audited_tasks }},
                    {{ limits.plan_min_measured_share }} * audits.n_audited
                ) as {{ annotation_quality.double() }}
            )
    end as min_measured,
    -- Only an audit of shared tasks shows how often workers err together.
    coalesce(audits.has_shared_tasks, false) as is_correlation_known,
    cast(
        case
            when audits.has_shared_tasks
            then 0
            else {{ limits.plan_min_correlation if annotation_quality.setting('aq_tempering') else 0 }}
        end as {{ annotation_quality.double() }}
    ) as min_correlation,
    patterns.n_tasks,
    patterns.n_true,
    counts.label_key = patterns.true_key as is_true,
    counts.n_votes,
    labels.n_classes
from patterns
inner join
    {{ ref('int_aq__task_labels') }} as counts
    on patterns.unit_key = counts.task_key
    and patterns.round = counts.round
inner join {{ ref('int_aq__labels') }} as labels on counts.label_key = labels.label_key
left join audits on patterns.question_key = audits.question_key
