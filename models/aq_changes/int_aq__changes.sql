-- One row per period and watched metric: how it differs from the periods before, and why.
{% set limits = annotation_quality.limits() %}
with
    watched as (
        select
            metrics.scope_key,
            0 as judge_key,
            metrics.comparison,
            metrics.metric,
            metrics.label_key,
            watches.phrase,
            watches.witness is null as is_level,
            value,
            n,
            value - ci_low as arm_down,
            ci_high - value as arm_up
        from {{ ref('int_aq__metrics') }} as metrics
        inner join {{ ref('int_aq__scopes') }} as scopes on metrics.scope_key = scopes.scope_key
        inner join
            ({{ annotation_quality.watched_metrics() }}) as watches
            on metrics.comparison = watches.comparison
            and metrics.metric = watches.metric
            and scopes.kind = watches.kind
        where
            ci_low is not null
            and ci_high is not null
            and (watches.witness is null or metrics.label_key is null)
        {% for metric, column, phrase, applies in [
        ('cohen_kappa', 'kappa', 'the agreement of', 'leniency is null'), ('spearman', 'spearman', 'the agreement of', 'true')
    ] %}
            union all
            select
                scope_key,
                worker_key,
                'judge_vs_' || reference,
                '{{ metric }}',
                null,
                '{{ phrase }}',
                false,
                {{ column }},
                n,
                {{ column }} - {{ column }}_low,
                {{ column }}_high - {{ column }}
            from {{ ref('int_aq__judge_scores') }}
            where {{ column }} is not null and {{ applies }} and n >= {{ limits.thin_tasks }}
        {% endfor %}
        union all
        select
            scope_key,
            worker_key,
            'judge_vs_' || reference,
            'leniency',
            null,
            'the leniency of',
            true,
            leniency,
            n,
            leniency_arm,
            leniency_arm
        from {{ ref('int_aq__judge_scores') }}
        where leniency is not null and n >= {{ limits.thin_tasks }}
        union all
        -- A model's own shares show its drift in a period that no person has checked.
        select distinct
            scope_key,
            worker_key,
            'judge',
            'share',
            label_key,
            'the share of',
            true,
            share,
            n_tasks,
            share
            - {{ annotation_quality.wilson('share', 'n_tasks', '-' ~ annotation_quality.confidence_z()) }},
            {{ annotation_quality.wilson('share', 'n_tasks', annotation_quality.confidence_z()) }} - share
        from {{ ref('int_aq__judge_labels') }}
    ),

    earlier as (
        select
            baselines.scope_key,
            judge_key,
            comparison,
            metric,
            label_key,
            sum(n * value) / sum(n) as baseline,
            sqrt(sum(power(n * arm_down, 2))) / sum(n) as arm_down,
            sqrt(sum(power(n * arm_up, 2))) / sum(n) as arm_up
        from watched
        inner join {{ ref('int_aq__baselines') }} as baselines on watched.scope_key = baselines.baseline_key
        group by baselines.scope_key, judge_key, comparison, metric, label_key
    ),

    differences as (
        select
            earlier.scope_key,
            watched.judge_key,
            watched.comparison,
            watched.metric,
            watched.label_key,
            watched.phrase,
            watched.is_level,
            watched.value,
            watched.n,
            earlier.baseline,
            watched.value - earlier.baseline as difference,
            {{ annotation_quality.joint_arm('watched.arm_down', 'earlier.arm_up') }} as arm_down,
            {{ annotation_quality.joint_arm('watched.arm_up', 'earlier.arm_down') }} as arm_up,
            count(*) over (
                partition by earlier.scope_key, watched.judge_key, watched.comparison, watched.metric
            ) as n_labels
        from watched
        inner join
            earlier
            on watched.scope_key = earlier.scope_key
            and watched.judge_key = earlier.judge_key
            and watched.comparison = earlier.comparison
            and watched.metric = earlier.metric
            and watched.label_key is not distinct from earlier.label_key
    ),

    -- Bonferroni: the metrics share the chance of a false alert, and labels share their metric's. Two
    -- labels are one test.
    widened as (
        select
            *,
            {{ annotation_quality.normal_quantile('tail') }}
            / {{ annotation_quality.confidence_z() }} as widening
        from
            (
                select
                    *,
                    {{ annotation_quality.setting('aq_false_alert_rate') / 2 }}
                    / sum(1 / cast(n_labels as {{ annotation_quality.double() }})) over (
                        partition by scope_key, judge_key
                    )
                    / case when n_labels > 2 then n_labels else 1 end as tail
                from differences
            ) as shared
    ),

    split as (
        select
            widened.*,
            difference - widening * arm_down as ci_low,
            difference + widening * arm_up as ci_high,
            effects.turnover_effect,
            effects.drift_effect,
            effects.turnover_people,
            effects.drift_people,
            -- The change in disagreement that the workers made, when it is more than noise.
            max(
                case
                    when
                        widened.comparison = 'votes'
                        and not is_level
                        and abs(turnover_effect + drift_effect) > greatest(arm_down, arm_up)
                    then abs(turnover_effect + drift_effect) / effects.leverage
                end
            ) over (partition by widened.scope_key) as workers_change
        from widened
        left join
            {{ ref('int_aq__worker_effects') }} as effects
            on widened.scope_key = effects.scope_key
            and widened.comparison = effects.comparison
    ),

    judged as (
        select
            split.*,
            {{ annotation_quality.rounded('ci_low') }} > 0
            or {{ annotation_quality.rounded('ci_high') }} < 0 as is_clear,
            by_label.vote_share_change,
            {{ annotation_quality.rounded(annotation_quality.ratio('turnover_effect', 'difference')) }}
            as turnover_share,
            {{ annotation_quality.rounded(annotation_quality.ratio('drift_effect', 'difference')) }}
            as drift_share,
            coalesce(
                case
                    when metric = 'prevalence'
                    then
                        {{ annotation_quality.rounded(annotation_quality.ratio('by_label.vote_share_change', 'difference')) }}
                        < {{ limits.cause_min_share }}
                    when comparison = 'verdict_vs_expert'
                    then (by_period.overlap_ratio - 1) * difference > 0
                end,
                false
            ) as is_from_overlap
        from split
        left join {{ ref('int_aq__overlap_changes') }} as by_label using (scope_key, label_key)
        left join
            (select distinct scope_key, overlap_ratio from {{ ref('int_aq__overlap_changes') }}) as by_period
            using (scope_key)
    ),

    -- A period that is not over is small, and its tasks may still wait for votes. Neither is a change in
    -- quality.
    alerted as (
        select
            judged.*,
            scopes.question_key,
            scopes.period_number,
            is_clear
            and not (
                scopes.may_be_open
                and (
                    n < {{ limits.thin_tasks }}
                    or is_from_overlap
                    or coalesce(
                        vote_share_change - widening * arm_down < 0
                        and vote_share_change + widening * arm_up > 0,
                        false
                    )
                )
            ) as is_alert
        from judged
        inner join {{ ref('int_aq__scopes') }} as scopes on judged.scope_key = scopes.scope_key
    ),

    latest as (
        select question_key, period_number, judge_key, comparison, metric, value
        from watched
        inner join {{ ref('int_aq__scopes') }} as scopes using (scope_key)
        where is_latest and not is_level
    ),

    explained as (
        select
            question_key,
            period_number,
            turnover_people,
            drift_people,
            scope_key,
            judge_key,
            comparison,
            metric,
            label_key,
            phrase,
            is_level,
            value,
            baseline,
            difference,
            ci_low,
            ci_high,
            is_alert,
            is_alert and is_from_overlap as is_from_overlap,
            case
                when not is_alert
                then null
                when judge_key > 0
                then 'judge'
                when is_from_overlap
                then 'unclear'
                -- Better tasks and a team that has grown lenient look alike.
                when metric = 'mean_rating'
                then 'unclear'
                -- Workers cannot move a label's share far without disagreeing more or less than before.
                when metric = 'prevalence'
                then
                    case
                        when
                            coalesce(workers_change, 0)
                            < {{ limits.class_mix_max_worker_share }} * abs(difference)
                        then 'class_mix'
                        when workers_change < {{ limits.cause_min_share }} * abs(difference)
                        then 'unclear'
                        when abs(turnover_effect) > abs(drift_effect)
                        then 'turnover'
                        else 'drift'
                    end
                when
                    turnover_share
                    > greatest({{ limits.cause_min_share }}, drift_share, 1 - turnover_share - drift_share)
                then 'turnover'
                when drift_share > greatest({{ limits.cause_min_share }}, 1 - turnover_share - drift_share)
                then 'drift'
                when turnover_share + drift_share < {{ limits.cause_min_share }}
                then 'class_mix'
                else 'unclear'
            end as cause,
            case when not is_level then turnover_effect end as turnover_effect,
            case when not is_level then drift_effect end as drift_effect,
            case when not is_level then difference - turnover_effect - drift_effect end as class_mix_effect
        from alerted
    )

    {% set is_still_down = 'is_alert and difference < 0 and ' ~ annotation_quality.rounded('latest.value - baseline - %s * difference' % (1 - limits.recovered_share)) ~ ' < 0' %}
select
    explained.*,
    case
        cause
        when 'turnover'
        then coalesce(turnover_people, 'The same people share the work differently.')
        when 'drift'
        then coalesce(drift_people, 'No single worker stands out.')
        when 'unclear'
        then nullif({{ annotation_quality.joined_texts(' ', ['turnover_people', 'drift_people']) }}, '')
    end as people,
    -- One fall raises alerts for some periods, and the first stands for them.
    coalesce(
        explained.period_number = min(case when {{ is_still_down }} then explained.period_number end) over (
            partition by
                explained.question_key, explained.judge_key, explained.comparison, explained.metric, cause
        )
        and {{ is_still_down }},
        false
    ) as is_unrecovered
from explained
left join
    latest
    on explained.question_key = latest.question_key
    and explained.judge_key = latest.judge_key
    and explained.comparison = latest.comparison
    and explained.metric = latest.metric
    and explained.period_number < latest.period_number
