{% macro has_systems() %}
    {{ return(annotation_quality.listed(annotation_quality.setting('aq_columns').get('system')) | length > 0) }}
{% endmacro %}

{# Of a table of labels: under the names that aq_columns gives it, or else under ours. #}
{% macro system_column(table) %}
    {% set names = annotation_quality.listed(annotation_quality.setting('aq_columns').system) %}
    {% set is_named = annotation_quality.find_column(table, names) %}
    {{ return(annotation_quality.combined(annotation_quality.named_columns(table, names, 'Give it each column of the system.')) if is_named else annotation_quality.find_column(table, ['system'])) }}
{% endmacro %}

{# A prompt is a task for each system. #}
{% macro task_of(prompt, system) %}
    {{ return("%s || coalesce('|' || %s, '')" % (prompt, annotation_quality.as_name(system)) if system else prompt) }}
{% endmacro %}

{# Columns by which tasks may have been drawn together. Each has a place in stg_aq__rows, and one for its name. #}
{% macro grouping_columns() %}
    {% set chosen, names = annotation_quality.setting('aq_columns'), [] %}
    {% for number in range(1 if 'cluster' in chosen else annotation_quality.limits().max_tried_clusters) %}
        {% do names.append('grouping_' ~ loop.index) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}

{# Those columns of a table, each followed by a comma: the user's `cluster`, or else the systems' prompt and some that `used` does not read. #}
{% macro groupings(table, layout, used) %}
    {% set is_chosen, spare = 'cluster' in annotation_quality.setting('aq_columns'), [] %}
    {% set likely = 'doc|prompt|convers|dialog|thread|video|article|passage|paragraph|context|story|talk|query|cluster|group|session|source' %}
    {% for column in table.columns if not is_chosen and modules.re.match('text|(var)?char|string|number|[a-z]*int(eger)?$', column.type) %}
        {% set is_likely = modules.re.search(likely, column.key) is not none %}
        {# A platform's export has many columns of its own, so there only a telling name counts. #}
        {% if (is_likely or layout.name.startswith(('one ', 'a sheet', 'counts'))) and column.text not in used %}
            {% do spare.append(dict(column, is_unlikely=not is_likely)) %}
        {% endif %}
    {% endfor %}
    {% set columns = [layout.columns.get('cluster')] if is_chosen else spare | sort(attribute='is_unlikely') %}
    {% if annotation_quality.has_systems() and not is_chosen %}
        {% set system = annotation_quality.as_name(layout.columns.get('system')) %}
        {% do columns.insert(0, annotation_quality.computed('case when %s is not null then %s end' % (system, layout.columns.task_id.text))) %}
    {% endif %}
    {% for name in annotation_quality.grouping_columns() %}
        {% set column = columns[loop.index0] if loop.index0 < columns | length else none %}
        {{ annotation_quality.as_name(column) }} as {{ name }},
        {{ annotation_quality.as_string(annotation_quality.literal(column.name if column else none)) }}
        as name_{{ loop.index }},
    {% endfor %}
{% endmacro %}
