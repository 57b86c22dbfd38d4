-- One row per project and period: the headline metrics side by side, and the worst of its gates.
with headline as (
    select
        project,
        period
        {% for name, (comparison, metric) in annotation_quality.headline_metrics().items() %}
            , max(case when comparison = '{{ comparison }}' and metric = '{{ metric }}' then value end) as {{ name }}
        {% endfor %}
    from {{ ref('aq_metrics') }}
    where label is null
    group by project, period
),

gates as (
    select
        project,
        period,
        case when bool_or(status = 'fail') then 'fail' when bool_and(status = 'pass') then 'pass' end as status
    from {{ ref('aq_gates') }}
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
    periods.data_through
from {{ ref('int_aq__periods') }} as periods
inner join headline on periods.project = headline.project and periods.period = headline.period
left join gates on periods.project = gates.project and periods.period = gates.period
