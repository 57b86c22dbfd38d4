-- One row per scope and worker: red flags from how much they answer, and what.
{% set limits = annotation_quality.limits() %}
{% set min_control = annotation_quality.setting('aq_min_control_answers') %}
with
    favourites as (
        -- Votes are the better witness, since controls can be wrong. Controls speak when no task is shared.
        select
            scope_key,
            worker_key,
            (sum(n_assigned) over (partition by scope_key, worker_key, comparison))
            - n_assigned as n_other_answers,
            (sum(n_reference) over (partition by scope_key, worker_key, comparison))
            - n_reference as n_others_due,
            row_number() over (
                partition by scope_key, worker_key order by comparison desc, n_assigned desc, label_key
            ) as place
        from {{ ref('int_aq__worker_classes') }}
        where comparison in ('vote_vs_verdict', 'vote_vs_control')
    ),

    measured as (
        select
            scope_key,
            worker_key,
            control_n_answers,
            mv_n_answers,
            control_accuracy - mv_accuracy as control_gap,
            (control_n_right + mv_n_right + 1) / (control_n_answers + mv_n_answers + 2) as pooled_accuracy,
            -- In 'all', volume is per period worked, so that joining late is no red flag.
            ln(
                (coalesce(n_votes, 0) + coalesce(control_n_answers, 0)) / case
                    when is_whole_project
                    then count(case when not is_whole_project then 1 end) over (partition by worker_key)
                    else 1
                end
            ) as log_volume
        from {{ ref('int_aq__skills') }}
        where n_votes > 0 or control_n_answers > 0
    ),

    peers as (
        select
            scope_key,
            {{ annotation_quality.median('log_volume') }} as usual_volume,
            {{ annotation_quality.median('case when control_n_answers >= ' ~ min_control ~ ' then control_gap end') }}
            as usual_gap
        from measured
        group by scope_key
    ),

    compared as (
        select
            *,
            abs(log_volume - usual_volume) as volume_distance,
            control_gap - greatest(usual_gap, 0) as excess_gap
        from measured
        inner join peers using (scope_key)
    ),

    -- 1.4826 turns a median distance into a standard deviation.
    spreads as (
        select
            scope_key,
            1.4826 * {{ annotation_quality.median('volume_distance') }} as volume_spread,
            count(*) as n_workers
        from compared
        group by scope_key
    )

select
    compared.scope_key,
    compared.worker_key,
    n_workers >= {{ limits.volume_min_workers }}
    and greatest(log_volume, usual_volume) > ln({{ limits.volume_min_answers }} - 0.5)
    and {{ annotation_quality.rounded('volume_distance - greatest(ln(%s), %s * volume_spread)' % (limits.volume_ratio, limits.volume_z)) }}
    > 0 as is_volume_outlier,
    coalesce(
        n_others_due >= {{ limits.single_answer_min_due }}
        and n_other_answers <= {{ limits.single_answer_max_share }} * n_others_due,
        false
    ) as is_single_answer,
    case
        when control_gap is not null
        then
            control_n_answers >= {{ min_control }}
            and {{ annotation_quality.rounded('excess_gap') }} >= greatest(
                {{ limits.gamer_min_gap }},
                {{ limits.gamer_z }}
                * sqrt(pooled_accuracy * (1 - pooled_accuracy) * (1 / control_n_answers + 1 / mv_n_answers))
            )
    end as is_control_gamer
from compared
inner join spreads on compared.scope_key = spreads.scope_key
left join
    favourites
    on compared.scope_key = favourites.scope_key
    and compared.worker_key = favourites.worker_key
    and favourites.place = 1
