-- One row per scope, comparison, metric and label (NULL unless per label), measured or not. A new source of
-- metrics is another select in `measured`.
{{ config(post_hook='{{ annotation_quality.stop_on_undeclared_metrics(this) }}') }}

with
    catalogue as (
        {{ annotation_quality.constant_rows({
            'kind': 'string', 'comparison': 'string', 'metric': 'string', 'is_expected': 'boolean', 'needs_scale': 'boolean',
            'no_data_reason': 'string', 'undefined_reason': 'string',
        }, annotation_quality.metric_rows() | selectattr(0, 'in', ['choice'] + annotation_quality.declared_questions().values() | map(attribute='counted_as') | list) | list) }}
    ),

    audited as (
        select verdicts.period_key, verdicts.task_key, verdicts.round, posteriors.audit_gain
        from {{ ref('int_aq__verdicts') }} as verdicts
        inner join
            {{ ref('int_aq__task_posteriors') }} as posteriors on verdicts.task_key = posteriors.task_key
        where verdicts.audit_key is not null
    ),

    -- The labels that ship have also learned from the audit. What that may have gained them is no reason
    -- to pass, so it raises only the upper end.
    audit_gains as (
        select scope_key, avg(audit_gain) as gain
        from {{ annotation_quality.in_all_scopes('audited') }} as scoped
        group by scope_key
    ),

    -- A limit on judges holds for each. One that cannot be scored may be as bad as can be.
    judges as (
        {% for metric, column, lowest in [('accuracy', 'accuracy', 0), ('cohen_kappa', 'kappa', -1), ('spearman', 'spearman', -1)] %}
            {% set constant = ', case when spread > 1e-9 then 0 end' if metric == 'spearman' else ', null' %}
            select
                scope_key,
                '{{ metric }}' as metric,
                coalesce({{ column }}{{ constant }}) as value,
                n,
                coalesce({{ column }}_low{{ constant }}, {{ lowest }}) as ci_low,
                coalesce({{ column }}_high{{ constant }}, 1) as ci_high
            from
                (
                    select distinct scope_key, worker_key
                    from {{ annotation_quality.in_scopes(ref('int_aq__judge_votes')) }} as scoped
                ) as models
            left join
                (select * from {{ ref('int_aq__judge_scores') }} where is_main) as scores using (
                    scope_key, worker_key
                )
            where
                scope_key in (select scope_key from {{ ref('int_aq__scopes') }})
                {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    measured as (
        select
            estimates.scope_key,
            estimates.comparison,
            estimates.metric,
            estimates.label_key,
            coalesce(scores.value, estimates.value) as value,
            estimates.n,
            estimates.ci_low,
            least(estimates.ci_high + coalesce(audit_gains.gain, 0), 1) as ci_high
        from {{ ref('int_aq__estimates') }} as estimates
        left join
            audit_gains
            on estimates.scope_key = audit_gains.scope_key
            and estimates.comparison = 'best_vs_expert'
            and estimates.metric = 'accuracy'
        left join
            {{ ref('int_aq__scope_scores') }} as scores
            on estimates.scope_key = scores.scope_key
            and estimates.comparison = scores.comparison
            and estimates.metric = scores.metric
            and estimates.label_key is not distinct from scores.label_key
        union all
        select scope_key, 'votes', metric, null, value, n, ci_low, ci_high
        from {{ ref('int_aq__mean_metrics') }}
        union all
        select scope_key, 'verdict_vs_expert', 'corrected_prevalence', label_key, value, n, ci_low, ci_high
        from {{ ref('int_aq__corrected_prevalence') }}
        where judge_key = 0
        union all
        select scope_key, 'worst_judge', metric, null, min(value), min(n), min(ci_low), min(ci_high)
        from judges
        group by scope_key, metric
        having count(value) > 0
        {% if annotation_quality.uses_kind('pairwise') %}
            union all
            select scope_key, 'votes', 'position_bias', null, value, n, ci_low, ci_high
            from {{ ref('int_aq__position_bias') }}
            where worker_key = 0
        {% endif %}
        union all
        select *
        from {{ annotation_quality.graded_rows('metrics') }} as graded
    ),

    scopes as {{ annotation_quality.measured_scopes() }},

    -- A metric that is measured for one label has a row for every class, used or not.
    expected as (
        select
            scopes.scope_key,
            catalogue.comparison,
            catalogue.metric,
            cast(null as integer) as label_key,
            0 as n
        from scopes
        inner join catalogue on scopes.kind = catalogue.kind
        left join
            (
                select distinct question_key from {{ ref('int_aq__labels') }} where scale_rank is not null
            ) as scales
            on scopes.question_key = scales.question_key
        where catalogue.is_expected and (scales.question_key is not null or not catalogue.needs_scale)
        union all
        select per_label.scope_key, per_label.comparison, per_label.metric, labels.label_key, per_label.n
        from
            (
                select distinct scope_key, comparison, metric, n from measured where label_key is not null
            ) as per_label
        inner join {{ ref('int_aq__scope_classes') }} as labels on per_label.scope_key = labels.scope_key
    ),

    complete as (
        select
            scope_key,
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
                select scope_key, comparison, metric, label_key, null, n, null, null
                from expected
            ) as stacked
        group by scope_key, comparison, metric, label_key
    )

select
    complete.scope_key,
    complete.comparison,
    complete.metric,
    complete.label_key,
    complete.value,
    complete.n,
    -- Resamples lean away from a value at the edge of its range, such as 10 right of 10.
    case
        when complete.value is not null and complete.ci_low is not null
        then least(complete.ci_low, complete.value)
    end as ci_low,
    case
        when complete.value is not null and complete.ci_high is not null
        then greatest(complete.ci_high, complete.value)
    end as ci_high,
    case
        when complete.value is not null
        then null
        when complete.n = 0
        then catalogue.no_data_reason
        else catalogue.undefined_reason
    end as null_reason,
    catalogue.metric is not null as is_declared
from complete
left join scopes on complete.scope_key = scopes.scope_key
left join
    catalogue
    on coalesce(scopes.kind, 'choice') = catalogue.kind
    and complete.comparison = catalogue.comparison
    and complete.metric = catalogue.metric
