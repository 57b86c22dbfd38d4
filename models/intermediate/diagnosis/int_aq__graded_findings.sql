-- One row per scope and finding on a graded question, in the words of its kind.
{{ config(enabled=annotation_quality.graded_kinds() | length > 0) }}
{% set limits = annotation_quality.limits() %}

with
    gates as (
        select
            scope_key
            {% for role in ['agreement', 'controls', 'audit'] %}
                ,
                {{ annotation_quality.any_true() }} (
                    gate in {{ annotation_quality.names_with_role(role) }}
                    and {{ annotation_quality.rounded('value') }} < threshold
                    and is_decisive
                ) as is_low_on_{{ role }}
            {% endfor %}
        from {{ ref('int_aq__gates') }}
        group by scope_key
    ),

    judged as (
        select *
        from {{ ref('int_aq__scope_figures') }} as figures
        left join gates using (scope_key)
        where kind != 'choice' and not is_thin and not is_one_answer
    ),

    weak_options as (
        select
            metrics.scope_key,
            labels.label,
            row_number() over (
                partition by metrics.scope_key
                order by {{ annotation_quality.rounded('value') }}, labels.label
            ) as place
        from {{ ref('int_aq__metrics') }} as metrics
        inner join {{ ref('int_aq__labels') }} as labels on metrics.label_key = labels.label_key
        where
            metric = 'krippendorff_alpha'
            and value < {{ limits.weak_option_alpha }}
            and ci_high < {{ limits.weak_option_ceiling }}
    ),

    -- Against the best spans, since a majority's verdict drops the spans that most workers miss.
    span_errors as (
        select
            scope_key,
            metric,
            value,
            row_number() over (
                partition by scope_key order by {{ annotation_quality.rounded('value') }} desc, metric
            ) as place
        from
            (
                {% for name in ['missed_rate', 'wrong_label_rate', 'wrong_boundary_rate', 'extra_rate'] %}
                    select
                        question_key,
                        '{{ name }}' as metric,
                        sum(n_judged * coalesce({{ name }}, 0)) / sum(n_judged) as value
                    from {{ annotation_quality.graded_rows('evidence') }} as found
                    inner join {{ ref('stg_aq__workers') }} as workers using (worker_key)
                    where missed_rate is not null
                    group by question_key {{ 'union all' if not loop.last }}
                {% endfor %}
            ) as rates
        inner join {{ ref('int_aq__scopes') }} as scopes using (question_key)
        where is_whole_project
    ),

    leanings as (
        select scope_key, count(*) as n_workers
        from {{ ref('int_aq__worker_profiles') }}
        where is_lenient_or_harsh
        group by scope_key
    )

select
    scope_key,
    'low_agreement' as code,
    case
        when kind = 'rating'
        then 'Ratings of the same task often lie far apart.'
        when kind = 'spans'
        then 'Workers often mark different spans in the same text.'
        else 'Workers often tick different options on the same task.'
    end as diagnosis,
    case
        when kind = 'rating'
        then 'Give an example for each point of the scale.'
        when kind = 'spans'
        then 'Say for each label what counts, with examples.'
        else 'Say for each option when it applies and when it does not.'
    end as advice
from judged
where is_low_on_agreement
union all
select
    scope_key,
    'low_control_accuracy',
    case
        when kind = 'rating'
        then 'Ratings of the controls are often far from their labels.'
        when kind = 'spans'
        then 'The spans marked on controls often differ from theirs.'
        else 'Workers often miss or add options on the controls.'
    end,
    'Improve the guidelines, and train or qualify the workers.'
from judged
where is_low_on_controls
union all
select
    scope_key,
    'low_shipped_accuracy',
    case
        when kind = 'rating'
        then
            'The best values are about '
            || {{ annotation_quality.figure('shipped_rmse') }}
            || ' from the values of the experts.'
        when kind = 'spans'
        then 'Experts often mark other spans than the best ones.'
        else 'Experts often tick other options than the best ones.'
    end,
    'Send out the relabel queue, and retrain the workers who are behind.'
from judged
where is_low_on_audit
union all
select
    scope_key,
    'weak_options',
    'Workers agree little on "' || {{ annotation_quality.joined('label', '", "', 'place') }} || '".',
    'Cover those options in the guidelines and the controls.'
from weak_options
inner join judged using (scope_key)
where place <= {{ limits.max_listed_errors }}
group by scope_key
union all
select
    scope_key,
    'uneven_leniency',
    n_workers
    || case when n_workers = 1 then ' worker rates' else ' workers rate' end
    || ' far higher or lower than the others.',
    'Ship best_value, which corrects for that, and go over the scale with them.'
from leanings
inner join judged using (scope_key)
union all
select
    scope_key,
    'unstable_verdicts',
    'Tasks often get another answer when they are annotated again.',
    'Check whether the guidelines or their reading changed before you compare periods.'
from {{ ref('int_aq__metrics') }} as metrics
inner join judged using (scope_key)
where
    comparison = 'reannotation_vs_original'
    and (
        (metric = 'closeness' and ci_high < {{ limits.low_longitudinal_closeness }})
        or (
            metric in ('micro_f1', 'span_f1')
            and label_key is null
            and ci_high < {{ limits.low_longitudinal_kappa }}
        )
    )
union all
select
    scope_key,
    'span_errors',
    'The commonest error is ' || case
        metric
        when 'missed_rate'
        then 'a missed span'
        when 'wrong_label_rate'
        then 'a wrong label'
        when 'wrong_boundary_rate'
        then 'a wrong boundary'
        else 'an extra span'
    end
    || ', on about '
    || {{ annotation_quality.percent('value') }}
    || '% of the spans.',
    case
        metric
        when 'missed_rate'
        then 'Have workers read each text to its end, and show them spans that are easy to miss.'
        when 'wrong_label_rate'
        then 'Go over the labels that workers mix up.'
        when 'wrong_boundary_rate'
        then 'Say where a span starts and ends. If that does not matter, set the limits on span_f1 to null.'
        else 'Show workers what not to mark.'
    end
from span_errors
inner join judged using (scope_key)
where place = 1 and (is_low_on_agreement or is_low_on_controls or is_low_on_audit)
