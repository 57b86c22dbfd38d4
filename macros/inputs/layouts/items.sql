{# A layout whose rows hold several tasks, in the columns that aq_columns lists under `items`. #}
{% macro with_items(table, layout, items) %}
    {% set names, labels = [], [] %}
    {% for item in items %}
        {% do names.append([item.name]) %}
        {% do labels.append('when ' ~ annotation_quality.literal(item.name) ~ ' then ' ~ item.text) %}
    {% endfor %}
    {% set columns = dict(layout.columns, **annotation_quality.chosen_columns(table, dict(annotation_quality.setting('aq_columns').items() | selectattr(0, 'eq', 'task_id')))) %}
    {% set page = columns.get('task_id') %}
    {% do columns.update({
        'task_id': annotation_quality.computed(annotation_quality.as_text(page) ~ " || '|' || items.aq_item" if page else 'items.aq_item'),
        'worker_id': columns.get('worker_id') or annotation_quality.find_column(table, ['aq_row']),
        'label': annotation_quality.computed('case items.aq_item ' ~ labels | join(' ') ~ ' end'),
        'task_content': none,
    }) %}
    {{ return({
        'name': layout.name.replace('one row per answer', 'a sheet') ~ ' with a column per item',
        'columns': columns,
        'date_order': layout.get('date_order'),
        'from': table.from ~ ' as given cross join (' ~ annotation_quality.constant_rows({'aq_item': 'string'}, names) ~ ') as items',
    }) }}
{% endmacro %}
