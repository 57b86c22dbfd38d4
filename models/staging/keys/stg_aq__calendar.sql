-- One row per question, batch and day of the input, with its period. Period keys follow time, and come
-- after those of the questions.
{% set aq = annotation_quality %}
{% set limits = aq.limits() %}
{% set unit = aq.setting('aq_period') %}
{% set span = unit if unit in ['day', 'month'] else 'week' %}
{% set of_question, of_batch = 'partition by project, question', 'partition by project, question, batch' %}
with
    counted as (
        select
            project,
            question,
            batch,
            cast(answered_at as date) as day,
            -- Only people's usable rows choose the kind of period, and order batches.
            min(case when set_aside_as is null and not is_model then answered_at end) as first_at,
            count(case when set_aside_as is null and not is_model then answered_at end) as n_timed,
            {{ aq.any_true() }} (set_aside_as is null and not is_model) as is_used
        from {{ aq.rows() }}
        where question is not null
        group by project, question, batch, cast(answered_at as date)
    ),

    -- The bulk of the rows is all but a few at each end.
    {% set few = 'greatest(1, least(%s, floor(%s * sum(n_timed) over (%%s))))' % (limits.stray_max_rows, limits.stray_share) %}
    placed as (
        select
            *,
            sum(n_timed) over ({{ of_question }} order by day) > {{ few % of_question }} as is_after_few,
            sum(n_timed) over ({{ of_question }} order by day desc)
            > {{ few % of_question }} as is_before_few,
            sum(n_timed) over ({{ of_batch }} order by day) > {{ few % of_batch }} as is_in_batch,
            sum(n_timed) over ({{ of_question }}) >= {{ limits.stray_min_rows }} as has_bulk,
            sum(n_timed) over ({{ of_batch }}) >= {{ limits.stray_min_rows }} as has_batch_bulk
        from counted
    ),

    bounded as (
        select
            *,
            min(case when has_bulk and is_after_few then day end) over ({{ of_question }}) as bulk_start,
            max(case when has_bulk and is_before_few then day end) over ({{ of_question }}) as bulk_end,
            min(case when has_batch_bulk and is_in_batch then day end) over ({{ of_batch }}) as batch_start
        from placed
    ),

    -- A stray time counts as no time.
    days as (
        select
            *,
            coalesce(
                day < bulk_start - {{ limits.stray_days }}
                or day > bulk_end + {{ limits.stray_days }}
                or extract(year from day) < {{ limits.earliest_year }},
                false
            ) as is_stray,
            coalesce(day < batch_start - {{ limits.stray_batch_days }}, false) as is_before_batch
        from bounded
    ),

    spans as (
        select
            *,
            {% if unit %} {{ unit == 'batch' }}
            {% else %}
                -- The batches of models count only where no person has answered.
                coalesce(
                    {{ aq.any_true() }} (case when is_used then batch != '' end) over ({{ of_question }}),
                    {{ aq.any_true() }} (batch != '') over ({{ of_question }})
                )
            {% endif %} as is_by_batch,
            case when not is_stray then {{ aq.start_of(span, 'day') }} end as span_start
        from days
    ),

    named as (
        select
            *,
            coalesce(
                case when is_by_batch then nullif(batch, '') else {{ aq.as_string('span_start') }} end,
                'undated'
            ) as period
        from spans
    ),

    periods as (
        select
            project,
            question,
            period,
            period != 'undated' as is_in_series,
            min(
                case
                    when not is_by_batch
                    then cast(span_start as timestamp)
                    when not is_stray and not is_before_batch
                    then first_at
                end
            ) as starts_at,
            min(
                case when not is_by_batch then cast(span_start + interval '1 {{ span }}' as date) end
            ) as period_end
        from named
        group by project, question, period
    ),

    keyed as (
        {% set padded = aq.replace_all('period', '([0-9]+)', '0' * 20 ~ '\\1') %}
        select
            *,
            cast(dense_rank() over (order by project, question) as integer) as question_key,
            cast(
                row_number() over (
                    order by
                        project,
                        question,
                        is_in_series desc,
                        starts_at nulls last,
                        {{ aq.replace_all(padded, '0*([0-9]{20})', '\\1') }},
                        period
                ) as integer
            ) as period_place
        from periods
    )

select
    keyed.project,
    keyed.question,
    keyed.question_key,
    {{ aq.as_string(aq.kind_of('keyed.question')) }} as kind,
    {{ aq.kind_has('is_choice', aq.kind_of('keyed.question')) }} as is_choice,
    max(keyed.question_key) over () + keyed.period_place as period_key,
    keyed.period,
    case when keyed.is_in_series then cast(keyed.starts_at as date) end as period_start,
    keyed.period_end,
    keyed.is_in_series,
    named.batch,
    named.day,
    named.is_stray,
    named.n_timed
from keyed
inner join named using (project, question, period)
