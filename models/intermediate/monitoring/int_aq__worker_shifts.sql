-- One row per scope, watched comparison and worker of the period or its baseline: their errors now and
-- before. An
-- answer's excess is its error less the baseline's error on its class, so a new class mix leaves excess at 0.
with
    watched as (
        select
            metrics.scope_key,
            metrics.comparison,
            watches.witness,
            1 - case
                when metrics.metric = 'fleiss_kappa' then agreement.value else metrics.value
            end as error_rate,
            -- Kappa loses this much for each point of disagreement.
            coalesce(
                {{ annotation_quality.ratio('1 - metrics.value', '1 - agreement.value') }}, 1
            ) as leverage
        from {{ ref('int_aq__estimates') }} as metrics
        inner join
            ({{ annotation_quality.watched_metrics() }}) as watches
            on metrics.comparison = watches.comparison
            and metrics.metric = watches.metric
            and watches.kind = 'choice'
        inner join {{ ref('int_aq__scopes') }} as scopes on metrics.scope_key = scopes.scope_key
        left join
            {{ ref('int_aq__estimates') }} as agreement
            on metrics.scope_key = agreement.scope_key
            and metrics.metric = 'fleiss_kappa'
            and agreement.metric = 'percent_agreement'
        where scopes.period_number is not null and watches.witness is not null
        {% if annotation_quality.graded_kinds() %}
            -- An error is here the squared distance from the reference.
            union all
            select
                metrics.scope_key,
                metrics.comparison,
                watches.witness,
                witnessed.error_rate,
                coalesce({{ annotation_quality.ratio('1 - metrics.value', 'witnessed.error_rate') }}, 1)
            from {{ annotation_quality.graded_rows('metrics') }} as metrics
            inner join {{ ref('int_aq__scopes') }} as scopes on metrics.scope_key = scopes.scope_key
            inner join
                ({{ annotation_quality.watched_metrics() }}) as watches
                on metrics.comparison = watches.comparison
                and metrics.metric = watches.metric
                and scopes.kind = watches.kind
            inner join
                (
                    select
                        scope_key,
                        comparison,
                        {{ annotation_quality.ratio('sum(squared_error)', 'sum(n)') }} as error_rate
                    from {{ annotation_quality.graded_rows('scores') }} as scores
                    group by scope_key, comparison
                ) as witnessed
                on metrics.scope_key = witnessed.scope_key
                and watches.witness = witnessed.comparison
            where scopes.period_number is not null and metrics.label_key is null
        {% endif %}
    ),

    -- Workers' errors show who is behind the metric's own errors, and are scaled to add up to them.
    errors as (
        select
            watched.scope_key,
            watched.comparison,
            classes.worker_key,
            classes.label_key,
            classes.n_reference as n,
            coalesce(
                (classes.n_reference - classes.n_right)
                * watched.error_rate
                *
                {{ annotation_quality.ratio(
            'sum(classes.n_reference) over (partition by watched.scope_key, watched.comparison)', 'sum(classes.n_reference - classes.n_right) over (partition by watched.scope_key, watched.comparison)'
        ) }},
                0
            ) as n_errors
        from {{ ref('int_aq__worker_classes') }} as classes
        inner join watched on classes.scope_key = watched.scope_key and classes.comparison = watched.witness
        where classes.n_reference > 0
        {% if annotation_quality.graded_kinds() %}
            union all
            select watched.scope_key, watched.comparison, worker_key, 0, n, squared_error
            from {{ annotation_quality.graded_rows('scores') }} as scores
            inner join watched on scores.scope_key = watched.scope_key and scores.comparison = watched.witness
        {% endif %}
    ),

    paired as (
        select
            scope_key,
            comparison,
            worker_key,
            label_key,
            n as n_now,
            n_errors as errors_now,
            0 as n_before,
            0 as errors_before,
            0 as n_at_start
        from errors
        union all
        select
            baselines.scope_key,
            comparison,
            worker_key,
            label_key,
            0,
            0,
            n,
            n_errors,
            case when baselines.is_first then n else 0 end
        from errors
        inner join {{ ref('int_aq__baselines') }} as baselines on errors.scope_key = baselines.baseline_key
    ),

    -- A class that the baseline never saw sets its own rate: its arrival is class mix.
    rates as (
        select
            scope_key,
            comparison,
            label_key,
            coalesce(
                {{ annotation_quality.ratio('sum(errors_before)', 'sum(n_before)') }},
                {{ annotation_quality.ratio('sum(errors_now)', 'sum(n_now)') }}
            ) as usual_rate
        from paired
        group by scope_key, comparison, label_key
    )

select
    scope_key,
    comparison,
    worker_key,
    leverage,
    sum(n_now) as n_now,
    sum(n_before) as n_before,
    sum(n_at_start) = 0 as is_new,
    {{ annotation_quality.ratio('sum(errors_now)', 'sum(n_now)') }} as error_now,
    {{ annotation_quality.ratio('sum(errors_before)', 'sum(n_before)') }} as error_before,
    {{ annotation_quality.ratio('sum(errors_now - n_now * usual_rate)', 'sum(n_now)') }} as excess_now,
    {{ annotation_quality.ratio('sum(errors_before - n_before * usual_rate)', 'sum(n_before)') }}
    as excess_before
from paired
inner join rates using (scope_key, comparison, label_key)
inner join watched using (scope_key, comparison)
group by scope_key, comparison, worker_key, leverage
