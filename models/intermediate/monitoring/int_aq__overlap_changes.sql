-- One row per period whose votes per task differ from its baseline's by much, and class. That alone moves
-- the verdicts, but not the class's mean share of a task's votes.
{% set limits = annotation_quality.limits() %}

with
    sizes as (
        select
            baselines.scope_key,
            {{ annotation_quality.ratio('max(later.n_votes) * sum(earlier.n_tasks)', 'max(later.n_tasks) * sum(earlier.n_votes)') }}
            as overlap_ratio,
            max(later.n_tasks) as n_now,
            sum(earlier.n_tasks) as n_before
        from {{ ref('int_aq__baselines') }} as baselines
        inner join {{ ref('int_aq__scopes') }} as later on baselines.scope_key = later.scope_key
        inner join {{ ref('int_aq__scopes') }} as earlier on baselines.baseline_key = earlier.scope_key
        group by baselines.scope_key
    ),

    shares as (
        select
            scope_key,
            label_key,
            sum({{ annotation_quality.ratio('n_tasks * n_votes', 'n_task_votes') }}) as n_tasks
        from {{ ref('int_aq__vote_patterns') }}
        where round = 1 and not is_slice
        group by scope_key, label_key
    ),

    stacked as (
        select scope_key, label_key, n_tasks as now, 0 as earlier
        from shares
        union all
        select baselines.scope_key, shares.label_key, 0, shares.n_tasks
        from shares
        inner join {{ ref('int_aq__baselines') }} as baselines on shares.scope_key = baselines.baseline_key
    )

select
    sizes.scope_key,
    stacked.label_key,
    overlap_ratio,
    sum(now) / n_now - sum(earlier) / n_before as vote_share_change
from sizes
inner join stacked on sizes.scope_key = stacked.scope_key
where overlap_ratio not between 1 - {{ limits.overlap_change }} and 1 + {{ limits.overlap_change }}
group by sizes.scope_key, stacked.label_key, overlap_ratio, n_now, n_before
