-- One row per project and period with alerts: what moved and why, in words. 'all' tells of the recent ones.
{{ config(materialized='view') }}

with
    moves as (
        select
            *,
            case
                when comparison = 'vote_vs_control'
                then 'control accuracy'
                when metric = 'accuracy'
                then 'expert accuracy'
                when metric = 'prevalence'
                then 'the share of ' || label
                else 'agreement'
            end
            || case when difference > 0 then ' rose' else ' fell' end as move
        from {{ ref('aq_changes') }}
        where is_alert
    ),

    causes as (
        select
            project,
            period,
            period_number,
            is_recent,
            cause,
            {{ annotation_quality.joined('move', ', ', 'move') }}
            || ' in '
            || period
            || ' (cause: '
            || replace(cause, '_', ' ')
            || case when bool_or(is_from_overlap) then '; the votes per task changed' else '' end
            || ')' as story,
            bool_or(difference < 0 or metric = 'prevalence') as needs_action
        from moves
        group by project, period, period_number, is_recent, cause
    )

select
    project,
    case when scopes.is_all then 'all' else period end as period,
    {{ annotation_quality.joined('story', '; ', 'period_number, cause') }} as alerts,
    {% for cause in ['turnover', 'drift', 'class_mix'] %}
        bool_or(cause = '{{ cause }}' and needs_action) as has_{{ cause }}{{ ',' if not loop.last }}
    {% endfor %}
from causes
cross join (values (false), (true)) as scopes(is_all)
where is_recent or not scopes.is_all
group by 1, 2
