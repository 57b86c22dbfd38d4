-- One row per question, vote pattern, true label and voted label, for the overlap plan. Truth is the random
-- expert sample when it is large enough, and otherwise the best label, which is true for `n_true` of
-- `n_tasks`.
{% set limits = annotation_quality.limits() %}
with
    patterns as (
        select
            question_key,
            pattern,
            best_key,
            audit_key is not null as is_audited,
            min(task_key) as unit_key,
            count(*) as n_tasks,
            round(sum(best_probability), 9) as n_true
        from {{ ref('int_aq__best_labels') }}
        where best_probability is not null
        group by question_key, pattern, best_key, audit_key is not null
    ),

    chosen as (
        select
            *, sum(case when is_audited then n_tasks else 0 end) over (partition by question_key) as n_audited
        from patterns
    )

select
    chosen.question_key,
    chosen.unit_key,
    chosen.n_audited >= {{ limits.plan_min_audited_tasks }} as is_audited,
    -- The tasks that must have a number of votes for it to count as measured.
    case
        when chosen.n_audited >= {{ limits.plan_min_audited_tasks }}
        then
            greatest(
                {{ limits.plan_min_audited_tasks }}, {{ limits.plan_min_measured_share }} * chosen.n_audited
            )
    end as min_measured,
    chosen.n_tasks,
    chosen.n_true,
    counts.label_key = chosen.best_key as is_true,
    counts.n_votes,
    labels.n_classes
from chosen
inner join
    {{ ref('int_aq__task_labels') }} as counts on chosen.unit_key = counts.task_key and counts.round = 1
inner join {{ ref('int_aq__labels') }} as labels on counts.label_key = labels.label_key
where chosen.is_audited or chosen.n_audited < {{ limits.plan_min_audited_tasks }}
