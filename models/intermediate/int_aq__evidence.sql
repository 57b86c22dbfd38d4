-- One row per project and period: the figures that its diagnosis rests on.
{% set headline = annotation_quality.headline_metrics() %}
{% set flags = ['is_too_fast', 'is_single_answer', 'is_often_overdue', 'is_control_gamer', 'is_drifting'] %}
with
    metrics as (
        select
            project,
            period,
            {% for name in ['control_accuracy', 'expert_accuracy', 'mv_accuracy', 'fleiss_kappa', 'longitudinal_kappa'] %}
                {% for column, suffix in [('value', ''), ('n', '_n'), ('ci_high', '_high')] %}
                    {{ annotation_quality.settled(annotation_quality.metric_column(headline[name], column)) }}
                    as {{ name }}{{ suffix }},
                {% endfor %}
            {% endfor %}
            {{ annotation_quality.metric_column(['votes', 'tie_rate'], 'value') }} as tie_rate
        from {{ ref('aq_metrics') }}
        group by project, period
    ),

    gates as (
        select
            project,
            period,
            {% for name in ['control_accuracy', 'expert_accuracy', 'fleiss_kappa', 'longitudinal_kappa'] %}
                max(case when gate = '{{ name }}' then threshold end) as {{ name }}_limit,
            {% endfor %}
            {{ annotation_quality.joined("case when status = 'fail' then gate end", ', ', 'gate') }}
            as failed_gates,
            {{ annotation_quality.joined("case when status = 'inconclusive' then gate end", ', ', 'gate') }}
            as open_gates
        from {{ ref('aq_gates') }}
        group by project, period
    ),

    answers as (
        select periods.project, periods.period, count(distinct given.label_key) as n_labels_given
        from
            (
                select period_key, label_key
                from {{ ref('int_aq__vote_patterns') }}
                union all
                select period_key, assigned_key
                from {{ ref('int_aq__unit_cells') }}
                where comparison = 'vote_vs_control'
            ) as given
        inner join {{ ref('int_aq__periods') }} as periods on given.period_key = periods.period_key
        group by periods.project, periods.period
    ),

    workers as (
        select project, period, count(case when {{ flags | join(' or ') }} then 1 end) as n_flagged
        from {{ ref('aq_workers') }}
        group by project, period
    ),

    controls as (
        select
            periods.project,
            periods.period,
            count(*) as n_controls,
            {% for flag in ['suspect', 'too_easy', 'overexposed'] %}
                count(case when health.is_{{ flag }} then 1 end) as n_{{ flag }}{{ ',' if not loop.last }}
            {% endfor %}
        from
            (
                select distinct period_key, unit_key
                from {{ ref('int_aq__unit_cells') }}
                where comparison = 'vote_vs_control'
            ) as met
        inner join {{ ref('int_aq__periods') }} as periods on met.period_key = periods.period_key
        inner join {{ ref('int_aq__control_health') }} as health on met.unit_key = health.task_key
        group by periods.project, periods.period
    ),

    -- The share of control answers that would have to change class for the controls to look like the
    -- verdicts.
    class_mix as (
        select
            project, period, {{ annotation_quality.settled('sum(abs(share)) / 2') }} as control_mix_distance
        from
            (
                select
                    project,
                    period,
                    label,
                    sum(share) as share,
                    (max(max(side)) over whole) - (min(min(side)) over whole) as sides_apart
                from
                    (
                        select project, period, label, value as share, 0 as side
                        from {{ ref('aq_metrics') }}
                        where metric = 'prevalence'
                        union all
                        select
                            project,
                            period,
                            reference_label,
                            -{{ annotation_quality.ratio('n', 'sum(n) over (partition by project, period)') }},
                            1
                        from {{ ref('aq_confusion') }}
                        where comparison = 'vote_vs_control'
                    ) as both_sides
                group by project, period, label
                window whole as (partition by project, period)
            ) as gaps
        where sides_apart = 1
        group by project, period
    ),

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
            || ')' as story,
            bool_or(difference < 0 or metric = 'prevalence') as needs_action
        from moves
        group by project, period, period_number, is_recent, cause
    ),

    -- 'all' tells of the recent alerts.
    alerts as (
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
    )

select *
from (select project, period, n_votes + n_control as n_answers from {{ ref('int_aq__periods') }}) as periods
{% for part in ['metrics', 'gates', 'answers', 'workers', 'controls', 'class_mix', 'alerts'] %}
    left join {{ part }} using (project, period)
{% endfor %}
