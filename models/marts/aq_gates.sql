-- One row per project, period and gate.
{% set max_age = annotation_quality.setting('aq_max_age_days') %}
with
    limits as (
        select *, {{ annotation_quality.normalised_label('label') }} as normalised
        from ({{ annotation_quality.gate_limit_rows() }}) as given
    ),

    projects as (select project from {{ ref('int_aq__periods') }} where period_key = project_key),

    applied as (
        select
            projects.project,
            limits.name,
            coalesce(labels.label, limits.label) as label,
            limits.comparison,
            limits.metric,
            limits.threshold,
            limits.is_built_in,
            -- A limit on a label skips the projects that lack it; if all do, it may be misspelt, and stays
            -- in sight.
            labels.label is not null
            or count(labels.label) over (partition by limits.precedence) = 0 as is_relevant,
            row_number() over (
                partition by projects.project, limits.name, coalesce(labels.label, limits.label)
                order by limits.precedence desc
            ) as place
        from limits
        inner join projects on coalesce(limits.project, projects.project) = projects.project
        left join
            {{ ref('int_aq__labels') }} as labels
            on projects.project = labels.project
            and labels.match_text in (limits.normalised, limits.label)
    )

select
    periods.project,
    periods.period,
    periods.period_start,
    concat_ws(':', applied.name, applied.label) as gate,
    metrics.value,
    metrics.ci_low,
    metrics.ci_high,
    applied.threshold,
    case
        -- With one class the posterior is 1 whatever the workers do.
        when applied.name = 'consistency' and classes.n_classes < 2
        then 'inconclusive'
        when {{ annotation_quality.settled('metrics.ci_low') }} >= applied.threshold
        then 'pass'
        when {{ annotation_quality.settled('metrics.ci_high') }} < applied.threshold
        then 'fail'
        else 'inconclusive'
    end as status,
    case
        when metrics.value is null then coalesce(metrics.null_reason, 'no data for this label')
    end as null_reason,
    applied.is_built_in,
    periods.is_tested
from applied
inner join {{ ref('int_aq__periods') }} as periods on applied.project = periods.project
left join
    (select distinct project, n_classes from {{ ref('int_aq__labels') }}) as classes
    on applied.project = classes.project
left join
    {{ ref('aq_metrics') }} as metrics
    on periods.project = metrics.project
    and periods.period = metrics.period
    and applied.comparison = metrics.comparison
    and applied.metric = metrics.metric
    and applied.label is not distinct from metrics.label
where
    applied.place = 1
    and applied.is_relevant
    and applied.threshold is not null
    and (metrics.value is not null or not applied.is_built_in)
{% if max_age is not none %}
    union all
    select
        tested.project,
        tested.period,
        tested.period_start,
        'max_age_days',
        ages.days,
        ages.days,
        ages.days,
        {{ max_age }},
        case
            when ages.days > {{ max_age }}
            then 'fail'
            when ages.days <= {{ max_age }}
            then 'pass'
            else 'inconclusive'
        end,
        case when ages.days is null then 'no vote has a time' end,
        false,
        true
    from {{ ref('int_aq__periods') }} as tested
    inner join
        (
            {% set as_of = "cast('" ~ annotation_quality.setting('aq_as_of') ~ "' as timestamp)" %}
            select
                period_key,
                ceil(
                    (
                        {{ annotation_quality.epoch_seconds(as_of) }}
                        - {{ annotation_quality.epoch_seconds('data_through') }}
                    )
                    / 86400
                ) as days
            from {{ ref('int_aq__periods') }}
        ) as ages
        on tested.project_key = ages.period_key
    where tested.is_tested
{% endif %}
