{# A queue that the report wrote, with its answers filled in. It has our names, whatever those of the other files are. #}
{% macro is_answered_queue(table) %}
    {% set keys = table.columns | map(attribute='key') | list %}
    {{ return(['queue', 'question', 'task_id', 'sample', 'round', 'worker_id', 'label'] | reject('in', keys) | list == [] and 'verdict' not in keys) }}
{% endmacro %}

{% macro queue_layout(table) %}
    {% set layout = annotation_quality.layout_columns(table, {}, annotation_quality.own_layout) %}
    {% do annotation_quality.add_slices(table, layout, may_lack=true) %}
    {{ return(dict(layout, name='an answered queue', question=annotation_quality.as_question(annotation_quality.find_column(table, ['question'])))) }}
{% endmacro %}
