-- One row per scope, comparison, metric and label (NULL unless per label): each confusion matrix's scores.
{% set scores = annotation_quality.score_names() %}

with
    cells as (
        select scope_key, comparison, reference_key, assigned_key, n_tasks * n as n
        from {{ ref('int_aq__unit_cells') }}
    ),

    classes as ({{ annotation_quality.class_scores('cells', 'scope_key, comparison') }}),

    overall as ({{ annotation_quality.overall_scores('classes', 'scope_key, comparison') }})

{% for source, label in [('classes', 'label_key'), ('overall', 'cast(null as integer)')] %}
    select
        scope_key,
        comparison,
        names.metric,
        {{ label }} as label_key,
        case
            names.metric {% for name in scores[source] %} when '{{ name }}' then {{ name }} {% endfor %}
        end as value
    from {{ source }}
    cross join
        (
            {{ annotation_quality.constant_rows({'metric': 'string'}, scores[source] | batch(1) | list) }}
        ) as names
        {{ 'union all' if not loop.last }}
{% endfor %}
