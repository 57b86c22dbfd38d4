-- One row per period and worker who has grown more liberal or more conservative on a label; in 'all', their
-- latest drift. A worker's lean is how much more often they give the label than the same tasks' verdicts do.
{% set min_votes = 20 %}
with
    classes as (
        select
            period_key,
            worker_key,
            label_key,
            n_assigned,
            n_assigned - n_reference as surplus,
            n_assigned + n_reference - 2 * n_right as n_disputed
        from {{ ref('int_aq__worker_classes') }}
        where comparison = 'vote_vs_verdict'
    ),

    windows as (
        select period_key, baseline_key as source_key, false as is_now
        from {{ ref('int_aq__baselines') }}
        union all
        select distinct period_key, period_key, true
        from {{ ref('int_aq__baselines') }}
    ),

    summed as (
        select
            windows.period_key,
            classes.worker_key,
            classes.label_key,
            sum(case when is_now then surplus else 0 end) as surplus_now,
            sum(case when is_now then 0 else surplus end) as surplus_before,
            sum(n_disputed) as n_disputed,
            sum(sum(case when is_now then n_assigned else 0 end)) over (
                partition by windows.period_key, classes.worker_key
            ) as n_now,
            sum(sum(case when is_now then 0 else n_assigned end)) over (
                partition by windows.period_key, classes.worker_key
            ) as n_before
        from classes
        inner join windows on classes.period_key = windows.source_key
        group by windows.period_key, classes.worker_key, classes.label_key
    ),

    shifts as (
        select
            period_key,
            worker_key,
            label_key,
            surplus_now / n_now - surplus_before / n_before as shift,
            sqrt((n_disputed + 1) / (n_now + n_before) * (1 / n_now + 1 / n_before)) as standard_error
        from summed
        where n_now >= {{ min_votes }} and n_before >= {{ min_votes }}
    ),

    peers as (
        select period_key, label_key, median(shift) as usual_shift from shifts group by period_key, label_key
    ),

    tested as (
        select
            labels.project_key,
            shifts.period_key,
            shifts.worker_key,
            labels.label,
            periods.is_recent,
            shifts.standard_error,
            {{ annotation_quality.settled('shift - usual_shift') }} as excess,
            -- One false flag in a thousand. Two labels mirror each other, and are one test.
            cast(0.0005 as double) / case when labels.n_classes > 2 then labels.n_classes else 1 end as tail,
            count(*) over (partition by shifts.worker_key, shifts.label_key) as n_periods
        from shifts
        inner join peers on shifts.period_key = peers.period_key and shifts.label_key = peers.label_key
        inner join {{ ref('int_aq__labels') }} as labels on shifts.label_key = labels.label_key
        inner join {{ ref('int_aq__periods') }} as periods on shifts.period_key = periods.period_key
    ),

    ranked as (
        select
            *,
            row_number() over (
                partition by scope_key, worker_key
                order by period_key desc, abs(excess) desc, excess desc, label
            ) as place
        from {{ annotation_quality.in_own_period_and_all('tested') }} as both_periods
        -- In 'all', old periods share one chance of a false flag, so that long service does not collect them.
        where
            abs(excess) >= greatest(
                0.05,
                standard_error
                * {{ annotation_quality.normal_quantile('tail / case when scope_key = period_key or is_recent then 1 else n_periods end') }}
            )
    )

select
    scope_key as period_key,
    worker_key,
    'more ' || case when excess > 0 then 'liberal' else 'conservative' end || ' on ' || label as drift
from ranked
where place = 1
