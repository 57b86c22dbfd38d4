-- One row per scope and gate.
{{ annotation_quality.config_with_settings() }}
{% set max_age = annotation_quality.setting('aq_max_age_days') %}
{% set as_of = "cast('" ~ annotation_quality.setting('aq_as_of') ~ "' as timestamp)" %}

with
    judged as (
        select
            scopes.scope_key,
            {{ annotation_quality.joined_texts(':', ['applied.name', 'applied.label']) }} as gate,
            applied.comparison,
            applied.is_upper_limit,
            scopes.measured_as,
            metrics.value,
            metrics.ci_low,
            metrics.ci_high,
            applied.threshold,
            case
                -- With one class the posterior is 1 whatever the workers do.
                when applied.name = 'consistency' and classes.n_classes < 2
                then 'inconclusive'
                -- An error that has a sign is limited to either side.
                when applied.is_upper_limit
                then
                    case
                        when
                            {{ annotation_quality.rounded('greatest(metrics.ci_high, -metrics.ci_low)') }}
                            <= applied.threshold
                        then 'pass'
                        when
                            {{ annotation_quality.rounded('greatest(metrics.ci_low, -metrics.ci_high)') }}
                            > applied.threshold
                        then 'fail'
                        else 'inconclusive'
                    end
                when {{ annotation_quality.rounded('metrics.ci_low') }} >= applied.threshold
                then 'pass'
                when {{ annotation_quality.rounded('metrics.ci_high') }} < applied.threshold
                then 'fail'
                else 'inconclusive'
            end as status,
            case
                when metrics.value is null
                then
                    coalesce(
                        metrics.null_reason,
                        case
                            when applied.label is null
                            then 'this kind of question has no such metric'
                            else 'no data for this label'
                        end
                    )
            end as null_reason,
            applied.is_built_in,
            applied.is_built_in
            and applied.name in {{ annotation_quality.names_with_role('agreement') }} as is_stand_in
        from {{ ref('int_aq__gate_limits') }} as applied
        inner join {{ ref('int_aq__scopes') }} as scopes on applied.question_key = scopes.question_key
        left join
            (select distinct question_key, n_classes from {{ ref('int_aq__labels') }}) as classes
            on applied.question_key = classes.question_key
        left join
            {{ ref('int_aq__metrics') }} as metrics
            on scopes.scope_key = metrics.scope_key
            and applied.comparison = metrics.comparison
            and applied.metric = metrics.metric
            and applied.label_key is not distinct from metrics.label_key
            and (applied.label is null or applied.label_key is not null)
        where metrics.value is not null or not applied.is_built_in
    )

select
    *,
    -- An audit that is conclusive outranks the built-in limits on agreement, which stand in for one.
    not (
        is_stand_in
        and (
            {{ annotation_quality.any_true() }} (
                gate in {{ annotation_quality.names_with_role('audit') }} and status != 'inconclusive'
            ) over (partition by scope_key)
            -- On a scale, the others would count a near miss as a full one.
            or (
                measured_as = 'ordered'
                and gate != 'ordinal_alpha'
                and {{ annotation_quality.any_true() }} (gate = 'ordinal_alpha') over (partition by scope_key)
            )
        )
    ) as is_decisive
from judged
{% if max_age is not none %}
    union all
    select
        tested.scope_key,
        'max_age_days',
        null,
        true,
        tested.measured_as,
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
        false,
        true
    from {{ ref('int_aq__scopes') }} as tested
    inner join
        (
            -- A vote dated after today says nothing of whether labels still arrive.
            select
                question_key,
                ceil(
                    (
                        {{ annotation_quality.epoch_seconds(as_of) }}
                        - {{ annotation_quality.epoch_seconds('coalesce(last_past_vote, data_through)') }}
                    )
                    / 86400
                ) as days
            from {{ ref('int_aq__scopes') }}
            where is_whole_project
        ) as ages
        on tested.question_key = ages.question_key
    where tested.is_tested
{% endif %}
