-- The spans that are set against each other: those of each answer and truth, and those that the fit chose.
{{ config(enabled=annotation_quality.uses_kind('spans'), materialized=annotation_quality.internal('view')) }}

select task_key, 'set' as side, set_key as owner_key, span_start, span_end, label_key
from {{ ref('int_aq__span_marks') }}
{% for side in ['verdict', 'best', 'blind'] %}
    union all
    select task_key, '{{ side }}', round, span_start, span_end, label_key
    from {{ ref('int_aq__span_fit') }}
    where is_{{ side }}
{% endfor %}
