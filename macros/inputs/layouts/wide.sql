{# A sheet with one row per task and one column per rater, which aq_columns lists under `raters`. #}
{% macro wide_layout(table, chosen) %}
    {% if not chosen.get('raters') %} {{ return(none) }} {% endif %}
    {% set names, labels = [], [] %}
    {% for rater in chosen.raters %}
        {% do names.append([rater.chosen_as]) %}
        {% do labels.append('when ' ~ annotation_quality.literal(rater.chosen_as) ~ ' then ' ~ rater.text) %}
    {% endfor %}

    {% set columns = annotation_quality.own_layout(table, chosen).columns %}
    {% do columns.update({
        'task_id': columns.get('task_id') or annotation_quality.find_column(table, ['id'])
            or (annotation_quality.computed(table.row_id) if table.row_id else none),
        'worker_id': annotation_quality.computed('raters.aq_rater'),
        'label': annotation_quality.computed('case raters.aq_rater ' ~ labels | join(' ') ~ ' end'),
    }) %}
    {{ return({
        'name': 'one column per rater',
        'columns': columns,
        'from': table.from ~ ' as given cross join (' ~ annotation_quality.constant_rows({'aq_rater': 'string'}, names) ~ ') as raters',
    }) }}
{% endmacro %}
