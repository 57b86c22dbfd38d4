-- One row per scope: its headline metrics side by side, and the other figures that its diagnosis rests on.
{% set limits = annotation_quality.limits() %}
with
    metrics as (
        select
            scope_key,
            {% for name, headline in annotation_quality.headline_metrics().items() %}
                {% for column, suffix in [('value', ''), ('n', '_n'), ('ci_low', '_low'), ('ci_high', '_high')] %}
                    {{ annotation_quality.metric_column(headline, column) }} as {{ name }}{{ suffix }},
                {% endfor %}
            {% endfor %}
            max(case when comparison = 'best_vs_expert' and metric = 'mcc' then value end) as shipped_mcc,
            {% for name, comparison in [('audited', 'best_vs_expert'), ('controlled', 'vote_vs_control'), ('judged', 'worst_judge')] %}
                max(case when comparison = '{{ comparison }}' then n end) as n_{{ name }},
            {% endfor %}
            max(
                case
                    when
                        metric in ('fleiss_kappa', 'ordinal_alpha', 'jaccard_alpha', 'span_f1')
                        and comparison = 'votes'
                    then n
                end
            ) as n_shared,
            max(case when metric = 'tie_rate' then value end) as tie_rate,
            max(case when metric = 'percent_agreement' then value end) as percent_agreement
        from {{ ref('int_aq__metrics') }}
        where scope_key in (select scope_key from {{ ref('int_aq__scopes') }})
        group by scope_key
    ),

    ranked_labels as (
        select
            measured.*,
            labels.label,
            row_number() over (
                partition by scope_key, metric
                order by case when metric = 'recall' then value else - value end, label
            ) as place
        from {{ ref('int_aq__metrics') }} as measured
        inner join {{ ref('int_aq__labels') }} as labels on measured.label_key = labels.label_key
        where
            metric = 'prevalence'
            or (
                comparison = 'verdict_vs_expert'
                and metric = 'recall'
                and value <= {{ limits.missed_class_recall }}
                and ci_high < {{ limits.missed_class_ceiling }}
            )
    ),

    classes as (
        select
            scope_key,
            max(case when metric = 'recall' and place = 1 then label end) as missed_label,
            max(case when metric = 'recall' and place = 1 then value end) as missed_recall,
            max(case when metric = 'prevalence' and place = 2 then label end) as second_label,
            max(case when metric = 'prevalence' and place = 2 then value end) as second_share
        from ranked_labels
        group by scope_key
    ),

    audited as (
        select scope_key, sum(n) - max(n) as n_other_audited
        from
            (
                select scope_key, sum(n) as n
                from {{ ref('int_aq__scope_cells') }}
                where comparison = 'best_vs_expert'
                group by scope_key, reference_key
            ) as by_class
        group by scope_key
    ),

    answers as (
        select scope_key, count(distinct label_key) as n_labels_given
        from
            (
                select scope_key, label_key
                from {{ ref('int_aq__vote_patterns') }}
                union all
                select scope_key, assigned_key
                from {{ ref('int_aq__unit_cells') }}
                where comparison = 'vote_vs_control'
            ) as given
        group by scope_key
    ),

    controls as (
        select
            met.scope_key,
            count(*) as n_controls,
            {% for flag in ['suspect', 'too_easy', 'overexposed'] %}
                count(case when health.is_{{ flag }} then 1 end) as n_{{ flag }}{{ ',' if not loop.last }}
            {% endfor %}
        from
            (
                select distinct scope_key, task_key
                from {{ annotation_quality.in_scopes(ref('stg_aq__control_answers')) }} as scoped
            ) as met
        inner join {{ ref('int_aq__control_health') }} as health on met.task_key = health.task_key
        group by met.scope_key
    ),

    class_shares as (
        select scope_key, label_key, value as share, true as is_verdict
        from {{ ref('int_aq__metrics') }}
        where metric = 'prevalence'
        union all
        select
            scope_key,
            reference_key,
            -{{ annotation_quality.ratio('n', 'sum(n) over (partition by scope_key)') }},
            false
        from {{ ref('int_aq__scope_cells') }}
        where comparison = 'vote_vs_control'
    ),

    -- The share of control answers that would have to change class for the controls to look like the
    -- verdicts.
    control_mix as (
        select scope_key, {{ annotation_quality.rounded('sum(abs(gap)) / 2') }} as control_mix_distance
        from
            (
                select
                    scope_key,
                    sum(share) as gap,
                    {{ annotation_quality.any_true() }} (is_verdict) as has_verdicts,
                    {{ annotation_quality.any_true() }} (not is_verdict) as has_controls
                from class_shares
                group by scope_key, label_key
            ) as gaps
        group by scope_key
        having
            {{ annotation_quality.any_true() }} (has_verdicts)
            and {{ annotation_quality.any_true() }} (has_controls)
    )

select
    *,
    coalesce(
        shipped_mcc < {{ limits.min_shipped_mcc }}
        and (kind != 'choice' or n_other_audited >= {{ limits.min_other_audited }}),
        false
    ) as is_like_constant,
    coalesce(
        case
            when kind = 'choice'
            then n_labels_given = 1 and n_answers > 1
            else n_shared > 0 and coalesce(ordinal_alpha, jaccard_alpha, span_f1) is null
        end,
        false
    ) as is_one_answer,
    greatest(n_shared, n_controlled, n_audited) < {{ limits.thin_tasks }} as is_thin
from
    (
        select
            scope_key,
            question_key,
            kind,
            measured_as,
            n_votes + n_control as n_answers,
            {{ annotation_quality.ratio('n_votes', 'n_tasks') }} as votes_per_task
        from {{ ref('int_aq__scopes') }}
    ) as scopes
left join metrics using (scope_key)
left join audited using (scope_key)
left join classes using (scope_key)
left join answers using (scope_key)
left join controls using (scope_key)
left join control_mix using (scope_key)
