-- One row per period whose votes per task differ from its baseline's by over 15%, and class. That alone moves
-- the verdicts, but not the class's mean share of a task's votes.
{{ config(materialized='view') }}

with
    sizes as (
        select
            baselines.period_key,
            {{ annotation_quality.ratio('max(later.n_votes) * sum(earlier.n_tasks)', 'max(later.n_tasks) * sum(earlier.n_votes)') }}
            as overlap_ratio,
            max(later.n_tasks) as n_now,
            sum(earlier.n_tasks) as n_before
        from {{ ref('int_aq__baselines') }} as baselines
        inner join {{ ref('int_aq__periods') }} as later on baselines.period_key = later.period_key
        inner join {{ ref('int_aq__periods') }} as earlier on baselines.baseline_key = earlier.period_key
        group by baselines.period_key
    ),

    shares as (
        select period_key, label_key, sum(n_tasks * n_votes / n_task_votes) as n_tasks
        from {{ ref('int_aq__vote_patterns') }}
        group by period_key, label_key
    ),

    stacked as (
        select period_key, label_key, n_tasks as now, 0 as earlier
        from shares
        union all
        select baselines.period_key, shares.label_key, 0, shares.n_tasks
        from shares
        inner join {{ ref('int_aq__baselines') }} as baselines on shares.period_key = baselines.baseline_key
    )

select
    sizes.period_key,
    labels.label,
    overlap_ratio,
    sum(now) / n_now - sum(earlier) / n_before as vote_share_change
from sizes
inner join stacked on sizes.period_key = stacked.period_key
inner join {{ ref('int_aq__labels') }} as labels on stacked.label_key = labels.label_key
where overlap_ratio not between 0.85 and 1.15
group by sizes.period_key, labels.label, overlap_ratio, n_now, n_before
