-- One row per project, vote pattern, true label and voted label, for the overlap plan. Truth is the random
-- expert sample when it is large enough, and otherwise the best label, which is true for `n_true` of
-- `n_tasks`.
with
    patterns as (
        select
            project_key,
            pattern,
            best_key,
            audit_key is not null as is_audited,
            min(task_key) as unit_key,
            count(*) as n_tasks,
            round(sum(best_probability), 9) as n_true
        from {{ ref('int_aq__best_labels') }}
        where best_probability is not null
        group by project_key, pattern, best_key, audit_key is not null
    ),

    chosen as (
        select
            *,
            sum(case when is_audited then n_tasks else 0 end) over (partition by project_key)
            >= 30 as has_audit
        from patterns
    )

select
    chosen.project_key,
    chosen.unit_key,
    chosen.has_audit as is_audited,
    chosen.n_tasks,
    chosen.n_true,
    counts.label_key = chosen.best_key as is_true,
    counts.n_votes,
    labels.n_classes
from chosen
inner join
    {{ ref('int_aq__task_labels') }} as counts on chosen.unit_key = counts.task_key and counts.round = 1
inner join {{ ref('int_aq__labels') }} as labels on counts.label_key = labels.label_key
where chosen.is_audited or not chosen.has_audit
