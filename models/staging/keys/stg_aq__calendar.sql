-- One row per project, batch and day of the input, with its period. Period keys follow time.
{% set unit = annotation_quality.setting('aq_period') %}
{% set span = unit if unit in ['day', 'month'] else 'week' %}
with
    days as (
        select
            project,
            batch,
            cast(answered_at as date) as day,
            -- Only people's usable rows choose the kind of period, and order batches.
            min(case when set_aside_as is null and not is_model then answered_at end) as first_at,
            bool_or(set_aside_as is null and not is_model) as is_used
        from {{ ref('stg_aq__rows') }}
        group by project, batch, cast(answered_at as date)
    ),

    spans as (
        select
            *,
            {% if unit %} {{ unit == 'batch' }}
            {% else %} bool_or(is_used and batch != '') over (partition by project)
            {% endif %} as is_by_batch,
            cast(date_trunc('{{ span }}', day) as date) as span_start
        from days
    ),

    named as (
        select
            *,
            coalesce(
                case when is_by_batch then nullif(batch, '') else cast(span_start as string) end, 'undated'
            ) as period
        from spans
    ),

    periods as (
        select
            project,
            period,
            period != 'undated' as is_in_series,
            min(case when is_by_batch then first_at else cast(span_start as timestamp) end) as starts_at,
            min(
                case when not is_by_batch then cast(span_start + interval 1 {{ span }} as date) end
            ) as period_end
        from named
        group by project, period
    ),

    keyed as (
        {% set padded = annotation_quality.replace_all('period', '([0-9]+)', '0' * 20 ~ '\\1') %}
        select
            *,
            cast(
                row_number() over (
                    order by
                        project,
                        is_in_series desc,
                        starts_at nulls last,
                        {{ annotation_quality.replace_all(padded, '0*([0-9]{20})', '\\1') }},
                        period
                ) as integer
            ) as period_key
        from periods
    )

select
    keyed.project,
    cast(dense_rank() over (order by keyed.project) as integer) as question_key,
    keyed.period_key,
    keyed.period,
    case when keyed.is_in_series then cast(keyed.starts_at as date) end as period_start,
    keyed.period_end,
    keyed.is_in_series,
    named.batch,
    named.day
from keyed
inner join named on keyed.project = named.project and keyed.period = named.period
