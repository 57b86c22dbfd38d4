{# The chain from confusion cells to scores. It serves workers and scopes alike: `keys` says which. #}
{# One row per group and class that either side uses: one-vs-rest counts. Products of large counts overflow integers. #}
{% macro class_counts(cells, keys) %}
    select
        {{ keys }},
        case when is_reference then reference_key else assigned_key end as label_key
        {% for name, condition in {'right': 'is_reference and reference_key = assigned_key', 'reference': 'is_reference', 'assigned': 'not is_reference'}.items() %}
            ,
            cast(
                sum(case when {{ condition }} then n else 0 end) as {{ annotation_quality.double() }}
            ) as n_{{ name }}
        {% endfor %}
    from {{ cells }}
    cross join (values (true), (false)) as sides(is_reference)
    group by {{ keys }}, case when is_reference then reference_key else assigned_key end
{% endmacro %}

{# Those counts, with each class's own scores. #}
{% macro class_scores(counts) %}
    select
        *,
        {{ annotation_quality.ratio('n_right', 'n_assigned') }} as precision,
        {{ annotation_quality.ratio('n_right', 'n_reference') }} as recall
        {% for name, weight in [('f1', 1), ('fbeta', annotation_quality.setting('aq_beta') ** 2)] %}
            , (1 + {{ weight }}) * n_right / ({{ weight }} * n_reference + n_assigned) as {{ name }}
        {% endfor %}
    from {{ counts }}
{% endmacro %}

{# The columns of scores that class_scores and overall_scores give. #}
{% macro score_names() %}
    {% set names = {'classes': ['precision', 'recall', 'f1', 'fbeta'], 'overall': ['accuracy', 'balanced_accuracy', 'mcc']} %}
    {% for name in names.classes %}
        {% do names.overall.extend(['macro_' ~ name, 'weighted_' ~ name]) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}

{# One row per group of class_scores, with a column for each score that is not per label. #}
{% macro overall_scores(classes, keys, more=none) %}
    select
        {{ keys }},
        {{ more ~ ',' if more }}
        sum(n_reference) as n_answers,
        sum(n_right) as n_right,
        sum(n_right) / sum(n_reference) as accuracy,
        avg(recall) as balanced_accuracy,
        {% for name in annotation_quality.score_names().classes %}
            avg(coalesce({{ name }}, 0)) as macro_{{ name }},
            sum(n_reference * coalesce({{ name }}, 0)) / sum(n_reference) as weighted_{{ name }},
        {% endfor %}
        case
            when count(recall) < 2
            then null
            when count(precision) < 2
            then 0
            else
                (sum(n_right) * sum(n_reference) - sum(n_reference * n_assigned)) / sqrt(
                    (power(sum(n_reference), 2) - sum(n_reference * n_reference))
                    * (power(sum(n_assigned), 2) - sum(n_assigned * n_assigned))
                )
        end as mcc
    from {{ classes }}
    group by {{ keys }}
{% endmacro %}
