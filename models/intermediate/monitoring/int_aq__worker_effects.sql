-- One row per scope and watched comparison: how much of its change is turnover, how much drift, and who is
-- behind
-- each. Drift is the change in the excess of workers seen before. Turnover is the rest: who does the work
-- now.
{% set limits = annotation_quality.limits() %}
{% set keys = 'scope_key, comparison' %}

with
    shifts as (
        select
            shifts.*,
            workers.worker_id,
            {{ annotation_quality.rounded('excess_now - excess_before') }} as shift,

            -- The variance of an error is at most its mean.
            sqrt(
                (n_now * error_now + n_before * error_before + 1)
                / (n_now + n_before)
                * ({{ annotation_quality.ratio(1, 'n_now') }} + {{ annotation_quality.ratio(1, 'n_before') }})
                * greatest(1 - least(error_now, error_before), 0.25)
            ) as shift_error
        from {{ ref('int_aq__worker_shifts') }} as shifts
        inner join {{ ref('stg_aq__workers') }} as workers on shifts.worker_key = workers.worker_key
    ),

    placed as (
        select
            *,
            row_number() over (
                partition by {{ keys }}, movement order by n_now + n_before desc, worker_id
            ) as place
        from
            (
                select
                    {{ keys }},
                    worker_id,
                    leverage,
                    n_now,
                    n_before,
                    excess_now,
                    excess_before,
                    shift,
                    case
                        when n_now = 0
                        then 'left'
                        when abs(shift) > {{ limits.moved_z }} * shift_error
                        then case when shift > 0 then 'worse' else 'better' end
                        -- At any time since the baseline began.
                        when is_new
                        then 'joined'
                        else 'steady'
                    end as movement
                from shifts
            ) as named
    ),

    summed as (
        select
            {{ keys }},
            leverage,
            - leverage
            * {{ annotation_quality.ratio('sum(n_now * coalesce(excess_before, excess_now))', 'sum(n_now)') }}
            as turnover_effect,
            - leverage
            * {{ annotation_quality.ratio('sum(coalesce(n_now * (excess_now - excess_before), 0))', 'sum(n_now)') }}
            as drift_effect,
            {{ annotation_quality.ratio('sum(n_now * shift)', 'sum(case when shift is not null then n_now end)') }}
            as mean_shift,
            {{ annotation_quality.median('shift') }} as usual_shift,
            count(shift) as n_stayed,
            count(case when shift > 0 then 1 end) as n_up,
            count(case when shift < 0 then 1 end) as n_down
            {% for movement in ['joined', 'left', 'worse', 'better'] %}
                {% set n = "count(case when movement = '%s' then 1 end)" % movement %},
                {{ n }}
                || case when {{ n }} = 1 then ' worker ' else ' workers ' end
                || '{{ "got " if movement in ["worse", "better"] }}{{ movement }}: '
                || {{ annotation_quality.some_names("case when movement = '%s' then worker_id end" % movement, 'place') }}
                || '.' as who_{{ movement }}
            {% endfor %}
        from placed
        group by {{ keys }}, leverage
        having sum(n_now) > 0
    )

select
    {{ keys }},
    leverage,
    turnover_effect,
    drift_effect,
    nullif({{ annotation_quality.joined_texts(' ', ['who_joined', 'who_left']) }}, '') as turnover_people,
    -- If the middle worker moved as well, naming the few who crossed a line would blame them for all.
    case
        when
            n_stayed >= {{ limits.team_min_workers }}
            and {{ annotation_quality.rounded(annotation_quality.ratio('usual_shift', 'mean_shift')) }}
            >= {{ limits.team_shift_share }}
        then
            'The whole team moved: '
            || case when mean_shift > 0 then n_up else n_down end
            || ' of its '
            || n_stayed
            || ' workers got '
            || case when mean_shift > 0 then 'worse.' else 'better.' end
        when mean_shift > 0
        then who_worse
        else who_better
    end as drift_people
from summed
