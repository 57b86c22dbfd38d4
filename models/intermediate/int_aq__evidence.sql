-- One row per project and period: the figures that its diagnosis rests on.
{% set headline = annotation_quality.headline_metrics() %}
{% set flags = ['is_too_fast', 'is_single_answer', 'is_often_overdue', 'is_control_gamer', 'is_drifting'] %}
with
    metrics as (
        select
            project,
            period,
            {% for name in ['control_accuracy', 'expert_accuracy', 'mv_accuracy', 'fleiss_kappa', 'longitudinal_kappa'] %}
                {% for column, suffix in [('value', ''), ('n', '_n'), ('ci_low', '_low'), ('ci_high', '_high')] %}
                    {{ annotation_quality.settled(annotation_quality.metric_column(headline[name], column)) }}
                    as {{ name }}{{ suffix }},
                {% endfor %}
            {% endfor %}
            {{ annotation_quality.metric_column(['votes', 'tie_rate'], 'value') }} as tie_rate,
            min(
                case
                    when comparison = 'verdict_vs_expert' and metric = 'recall' and ci_high < 0.5 then label
                end
            ) as missed_label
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
            max(
                case when gate = 'max_age_days' and status = 'fail' then cast(value as integer) end
            ) as days_stale,
            {{ annotation_quality.joined("case when value is null then gate || ' (' || null_reason || ')' end", ', ', 'gate') }}
            as unmeasured_gates,
            {{ annotation_quality.joined("case when status = 'inconclusive' and value is not null then gate end", ', ', 'gate') }}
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
        select
            project,
            period,
            count(case when {{ flags | join(' or ') }} then 1 end) as n_flagged,
            count(case when action = 'remove' then 1 end) as n_to_remove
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
    )

select *
from (select project, period, n_votes + n_control as n_answers from {{ ref('int_aq__periods') }}) as periods
left join metrics using (project, period)
left join gates using (project, period)
left join answers using (project, period)
left join workers using (project, period)
left join controls using (project, period)
left join {{ ref('int_aq__control_mix') }} as mix using (project, period)
left join {{ ref('int_aq__alert_stories') }} as stories using (project, period)
