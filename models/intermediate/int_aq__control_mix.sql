-- One row per project and period with both controls and verdicts: the share of control answers that would
-- have to change class for the controls to look like the verdicts.
{{ config(materialized='view') }}

with
    shares as (
        select project, period, label, value as share, true as is_verdict
        from {{ ref('aq_metrics') }}
        where metric = 'prevalence'
        union all
        select
            project,
            period,
            reference_label,
            -{{ annotation_quality.ratio('n', 'sum(n) over (partition by project, period)') }},
            false
        from {{ ref('aq_confusion') }}
        where comparison = 'vote_vs_control'
    ),

    gaps as (
        select
            project,
            period,
            sum(share) as gap,
            bool_or(is_verdict) as has_verdicts,
            bool_or(not is_verdict) as has_controls
        from shares
        group by project, period, label
    )

select project, period, {{ annotation_quality.settled('sum(abs(gap)) / 2') }} as control_mix_distance
from gaps
group by project, period
having bool_or(has_verdicts) and bool_or(has_controls)
