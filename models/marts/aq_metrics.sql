-- One row per project, period, comparison, metric and label (NULL unless per label).
with
    catalogue as ({{ annotation_quality.metric_catalogue() }}),

    measured as (
        select
            estimates.period_key,
            estimates.comparison,
            estimates.metric,
            estimates.label_key,
            coalesce(scores.value, estimates.value) as value,
            estimates.n,
            estimates.ci_low,
            estimates.ci_high
        from {{ ref('int_aq__estimates') }} as estimates
        left join
            {{ ref('int_aq__period_scores') }} as scores
            on estimates.period_key = scores.period_key
            and estimates.comparison = scores.comparison
            and estimates.metric = scores.metric
            and estimates.label_key is not distinct from scores.label_key
        union all
        select period_key, 'votes', metric, null, value, n, ci_low, ci_high
        from {{ ref('int_aq__means') }}
        union all
        select period_key, 'verdict_vs_expert', 'corrected_prevalence', label_key, value, n, ci_low, ci_high
        from {{ ref('int_aq__corrected_prevalence') }}
    ),

    -- A metric that is measured for one label has a row for every class, used or not.
    expected as (
        select
            periods.period_key,
            catalogue.comparison,
            catalogue.metric,
            cast(null as integer) as label_key,
            0 as n
        from {{ ref('int_aq__periods') }} as periods
        cross join catalogue
        left join
            (
                select distinct project_key from {{ ref('int_aq__labels') }} where scale_rank is not null
            ) as scales
            on periods.project_key = scales.project_key
        where
            not catalogue.is_per_label
            and (
                scales.project_key is not null
                or catalogue.metric not in ('{{ annotation_quality.ordered_metrics() | join("', '") }}')
            )
        union all
        select per_label.period_key, per_label.comparison, per_label.metric, labels.label_key, per_label.n
        from
            (
                select distinct period_key, comparison, metric, n from measured where label_key is not null
            ) as per_label
        inner join {{ ref('int_aq__period_classes') }} as labels on per_label.period_key = labels.period_key
    ),

    complete as (
        select
            period_key,
            comparison,
            metric,
            label_key,
            max(value) as value,
            max(n) as n,
            max(ci_low) as ci_low,
            max(ci_high) as ci_high
        from
            (
                select *
                from measured
                union all
                select period_key, comparison, metric, label_key, null, n, null, null
                from expected
            ) as stacked
        group by period_key, comparison, metric, label_key
    )

select
    periods.project,
    periods.period,
    periods.period_start,
    periods.period_number,
    complete.comparison,
    complete.metric,
    labels.label,
    complete.value,
    complete.n,
    case when complete.value is not null then least(complete.ci_low, complete.value) end as ci_low,
    case when complete.value is not null then greatest(complete.ci_high, complete.value) end as ci_high,
    case
        when complete.value is not null
        then null
        when complete.n = 0
        then catalogue.no_data_reason
        else catalogue.undefined_reason
    end as null_reason
from complete
inner join {{ ref('int_aq__periods') }} as periods on complete.period_key = periods.period_key
inner join catalogue on complete.comparison = catalogue.comparison and complete.metric = catalogue.metric
left join {{ ref('int_aq__labels') }} as labels on complete.label_key = labels.label_key
