-- One row per period and worker: red flags from how much they answer, and what.
{% set min_control = annotation_quality.setting('aq_min_control_answers') %}
with
    favourites as (
        -- Votes are the better witness, since controls can be wrong. Controls speak when no task is shared.
        select
            period_key,
            worker_key,
            (sum(n_assigned) over answers) - n_assigned as n_other_answers,
            (sum(n_reference) over answers) - n_reference as n_others_due,
            row_number() over (
                partition by period_key, worker_key order by comparison desc, n_assigned desc, label_key
            ) as place
        from {{ ref('int_aq__worker_classes') }}
        where comparison in ('vote_vs_verdict', 'vote_vs_control')
        window answers as (partition by period_key, worker_key, comparison)
    ),

    measured as (
        select
            period_key,
            worker_key,
            control_n_answers,
            mv_n_answers,
            control_accuracy - mv_accuracy as control_gap,
            (control_n_right + mv_n_right + 1) / (control_n_answers + mv_n_answers + 2) as pooled_accuracy,
            -- In 'all', volume is per period worked, so that joining late is no red flag.
            ln(
                (coalesce(n_votes, 0) + coalesce(control_n_answers, 0)) / case
                    when period_key = min(period_key) over (partition by worker_key)
                    then count(*) over (partition by worker_key) - 1
                    else 1
                end
            ) as log_volume
        from {{ ref('int_aq__skills') }}
    ),

    peers as (
        select
            period_key,
            median(log_volume) as usual_volume,
            median(case when control_n_answers >= {{ min_control }} then control_gap end) as usual_gap
        from measured
        group by period_key
    ),

    compared as (
        select
            *,
            abs(log_volume - usual_volume) as volume_distance,
            control_gap - greatest(usual_gap, 0) as excess_gap
        from measured
        inner join peers using (period_key)
    ),

    -- 1.4826 turns a median distance into a standard deviation.
    spreads as (
        select period_key, 1.4826 * median(volume_distance) as volume_spread, count(*) as n_workers
        from compared
        group by period_key
    )

select
    compared.period_key,
    compared.worker_key,
    n_workers >= 5
    and greatest(log_volume, usual_volume) > ln(19.5)
    and {{ annotation_quality.settled('volume_distance - greatest(ln(4), 3 * volume_spread)') }}
    > 0 as is_volume_outlier,
    coalesce(n_others_due >= 5 and 10 * n_other_answers <= n_others_due, false) as is_single_answer,
    case
        when control_gap is not null
        then
            control_n_answers >= {{ min_control }}
            and {{ annotation_quality.settled('excess_gap') }} >= greatest(
                0.15,
                3 * sqrt(pooled_accuracy * (1 - pooled_accuracy) * (1 / control_n_answers + 1 / mv_n_answers))
            )
    end as is_control_gamer
from compared
inner join spreads on compared.period_key = spreads.period_key
left join
    favourites
    on compared.period_key = favourites.period_key
    and compared.worker_key = favourites.worker_key
    and favourites.place = 1
