-- One row per period, comparison, worker and class: one-vs-rest counts.
with cells as (
    select project_key, period_key, 'vote_vs_verdict' as comparison, worker_key, verdict_key as reference_key, label_key as assigned_key, n
    from {{ ref('int_aq__worker_votes') }}
    where verdict_key is not null
    union all
    select project_key, period_key, 'vote_vs_expert', worker_key, audit_key, label_key, n
    from {{ ref('int_aq__worker_votes') }}
    where audit_key is not null
    union all
    select project_key, period_key, 'vote_vs_control', worker_key, control_key, label_key, 1
    from {{ ref('stg_aq__control_answers') }}
),

scoped as (
    select scope_key as period_key, comparison, worker_key, reference_key, assigned_key, n
    from {{ annotation_quality.in_own_period_and_all('cells') }} as both_periods
)

{{ annotation_quality.class_scores('scoped', 'period_key, comparison, worker_key') }}
