-- One row per project and period: the headline metrics side by side, and the worst of its gates.
with
    headline as (
        select
            project,
            period
            {% for name, key in annotation_quality.headline_metrics().items() %}
                , {{ annotation_quality.metric_column(key, 'value') }} as {{ name }}
            {% endfor %}
        from {{ ref('aq_metrics') }}
        where label is null
        group by project, period
    ),

    gates as (
        select
            project,
            period,
            case
                when bool_or(status = 'fail') then 'fail' when bool_and(status = 'pass') then 'pass'
            end as status
        from {{ ref('aq_gates') }}
        group by project, period
    ),

    findings as (
        select
            project,
            period,
            {{ annotation_quality.joined('diagnosis', ' ', 'place') }} as diagnosis,
            {{ annotation_quality.joined('advice', ' ', 'place') }} as advice
        from {{ ref('int_aq__findings') }}
        group by project, period
    )

select
    periods.project,
    periods.period,
    periods.period_start,
    periods.period_number,
    coalesce(gates.status, 'inconclusive') as status,
    periods.is_tested,
    periods.n_tasks,
    periods.n_votes,
    periods.n_control,
    {% for name in annotation_quality.headline_metrics() %} headline.{{ name }}, {% endfor %}
    evidence.control_mix_distance,
    periods.data_through,
    coalesce(findings.diagnosis, 'No sign of trouble.') as diagnosis,
    coalesce(findings.advice, 'Carry on, and read the spot_check queue now and then.') as advice
from {{ ref('int_aq__periods') }} as periods
inner join headline on periods.project = headline.project and periods.period = headline.period
inner join
    {{ ref('int_aq__evidence') }} as evidence
    on periods.project = evidence.project
    and periods.period = evidence.period
left join findings on periods.project = findings.project and periods.period = findings.period
left join gates on periods.project = gates.project and periods.period = gates.period
