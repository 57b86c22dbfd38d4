-- One row per scope and worker who has grown more liberal or more conservative on a label; in 'all', their
-- latest drift. A worker's lean is how much more often they give the label than the same tasks' verdicts do.
{% set limits = annotation_quality.limits() %}
with
    classes as (
        select
            scope_key,
            worker_key,
            label_key,
            n_assigned,
            n_assigned - n_reference as surplus,
            n_assigned + n_reference - 2 * n_right as n_disputed
        from {{ ref('int_aq__worker_classes') }}
        where comparison = 'vote_vs_verdict'
        {% if annotation_quality.graded_kinds() %}
            -- A graded answer leans as a whole, and has no label. A rating's unit is the standard deviation
            -- of all.
            union all
            select scope_key, scores.worker_key, 0, n, scores.surplus / unit, squared_surplus / power(unit, 2)
            from {{ annotation_quality.graded_rows('scores') }} as scores
            inner join
                (
                    select worker_key, case when leniency is null then 1 else sqrt(spread) end as unit
                    from {{ annotation_quality.graded_rows('evidence') }} as found
                    where spread > 0
                ) as units
                on scores.worker_key = units.worker_key
            where comparison = 'vote_vs_verdict'
        {% endif %}
    ),

    windows as (
        select scope_key, baseline_key as source_key, false as is_now
        from {{ ref('int_aq__baselines') }}
        union all
        select distinct scope_key, scope_key, true
        from {{ ref('int_aq__baselines') }}
    ),

    -- With many classes a window over all their rows runs out of memory, so totals are joined on instead.
    totals as (
        select
            windows.scope_key,
            workers.worker_key,
            sum(case when is_now then n else 0 end) as n_now,
            sum(case when is_now then 0 else n end) as n_before
        from
            (
                select scope_key, worker_key, sum(n_assigned) as n from classes group by scope_key, worker_key
            ) as workers
        inner join windows on workers.scope_key = windows.source_key
        group by windows.scope_key, workers.worker_key
    ),

    summed as (
        select
            windows.scope_key,
            classes.worker_key,
            classes.label_key,
            sum(case when is_now then surplus else 0 end) as surplus_now,
            sum(case when is_now then 0 else surplus end) as surplus_before,
            sum(n_disputed) as n_disputed
        from classes
        inner join windows on classes.scope_key = windows.source_key
        group by windows.scope_key, classes.worker_key, classes.label_key
    ),

    shifts as (
        select
            scope_key,
            worker_key,
            label_key,
            surplus_now / n_now - surplus_before / n_before as shift,
            sqrt(
                (n_disputed + 1)
                / (n_now + n_before)
                * ({{ annotation_quality.ratio(1, 'n_now') }} + {{ annotation_quality.ratio(1, 'n_before') }})
            ) as standard_error
        from summed
        inner join totals using (scope_key, worker_key)
        where n_now >= {{ limits.drift_min_votes }} and n_before >= {{ limits.drift_min_votes }}
    ),

    peers as (
        select scope_key, label_key, {{ annotation_quality.median('shift') }} as usual_shift
        from shifts
        group by scope_key, label_key
    ),

    services as (
        select worker_key, label_key, count(*) as n_periods from shifts group by worker_key, label_key
    ),

    tested as (
        select
            scopes.period_key,
            scopes.period_number,
            shifts.worker_key,
            labels.label,
            scopes.is_recent,
            shifts.standard_error,
            {{ annotation_quality.rounded('shift - usual_shift') }} as excess,
            -- Two labels mirror each other, and are one test.
            cast({{ limits.drift_false_flag_rate }} as {{ annotation_quality.double() }})
            / 2
            / case when labels.n_classes > 2 then labels.n_classes else 1 end as tail,
            services.n_periods
        from shifts
        inner join
            services on shifts.worker_key = services.worker_key and shifts.label_key = services.label_key
        inner join peers on shifts.scope_key = peers.scope_key and shifts.label_key = peers.label_key
        left join {{ ref('int_aq__labels') }} as labels on shifts.label_key = labels.label_key
        inner join {{ ref('int_aq__scopes') }} as scopes on shifts.scope_key = scopes.scope_key
    ),

    ranked as (
        select
            *,
            row_number() over (
                partition by scope_key, worker_key
                order by period_number desc, abs(excess) desc, excess desc, label
            ) as place
        from {{ annotation_quality.in_scopes('tested') }} as scoped
        -- In 'all', old periods share one chance of a false flag, so that long service does not collect them.
        where
            abs(excess) >= greatest(
                {{ limits.drift_min_shift }},
                standard_error
                * {{ annotation_quality.normal_quantile('tail / case when not is_whole_project or is_recent then 1 else n_periods end') }}
            )
    )

select
    scope_key,
    worker_key,
    'more '
    || case when excess > 0 then 'liberal' else 'conservative' end
    || coalesce(' on ' || label, '') as drift
from ranked
where place = 1
