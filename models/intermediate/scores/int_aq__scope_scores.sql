-- One row per scope, comparison, metric and label (NULL unless per label): each confusion matrix's scores.
-- The metrics that are plain means follow, with their `n` and `variance`.
{% set aq = annotation_quality %}
{% set scores = aq.score_names() %}

with
    cells as (
        select scope_key, comparison, reference_key, assigned_key, n_tasks * weight * n as n
        from {{ ref('int_aq__unit_cells') }}
        where trial = 0
    ),

    counts as ({{ aq.class_counts('cells', 'scope_key, comparison') }}),
    classes as ({{ aq.class_scores('counts') }}),

    overall as ({{ aq.overall_scores('classes', 'scope_key, comparison') }}),
    tasks as (
        select
            verdicts.question_key,
            period_key,
            verdicts.task_key,
            verdicts.round,
            audit_gain,
            case when verdicts.round = 1 and n_votes > 1 then consistency end as consistency
        from {{ ref('int_aq__verdicts') }} as verdicts
        inner join
            {{ aq.part('int_aq__fit', 'tasks') }} as fitted
            on verdicts.task_key = fitted.task_key
            and verdicts.round = fitted.round
    ),
    means as (
        select
            scope_key
            {% for name in ['consistency', 'audit_gain'] %}
                , avg({{ name }}) as {{ name }}, count({{ name }}) as n_{{ name }}
            {% endfor %},
            var_pop(consistency) as variance
        from {{ aq.in_all_scopes('tasks') }} as scoped
        group by scope_key
    )

{% for source, label in [('classes', 'label_key'), ('overall', 'cast(null as integer)')] %}
    select
        scope_key,
        comparison,
        names.metric,
        {{ label }} as label_key,
        case
            names.metric {% for name in scores[source] %} when '{{ name }}' then {{ name }} {% endfor %}
        end as value,
        cast(null as bigint) as n,
        cast(null as {{ aq.double() }}) as variance
    from {{ source }}
    cross join ({{ aq.constant_rows({'metric': 'string'}, scores[source] | batch(1) | list) }}) as names
    union all
{% endfor %}
select scope_key, 'votes', 'consistency', null, consistency, n_consistency, variance
from means
where n_consistency > 0
union all
select scope_key, 'best_vs_expert', 'audit_gain', null, audit_gain, n_audit_gain, null
from means
where n_audit_gain > 0
union all
select scope_key, 'votes', 'mean_skill', null, avg(skill), count(*), var_pop(skill)
from {{ ref('int_aq__skills') }}
where skill is not null
group by scope_key
