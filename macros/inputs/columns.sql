{# The first of the named columns that the table has, or none. #}
{% macro find_column(table, names) %}
    {% for name in names %}
        {% set alike = (table.columns + table.get('place_columns', [])) | selectattr('match_key', 'eq', annotation_quality.header_key(name)) | list %}
        {% set found = alike | selectattr('name', 'eq', name) | list or alike %}
        {% if found | length > 1 %}
            {% do annotation_quality.stop(table.title ~ ' has several columns named ' ~ name ~ '. Rename all but one.') %}
        {% endif %}
        {% if found %} {{ return(found[0]) }} {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{# Our names mapped to the table's columns. `names` gives each the headers to try; absent ones are left out. #}
{% macro find_columns(table, names) %}
    {% set found = {} %}
    {% for ours, theirs in names.items() %}
        {% set column = annotation_quality.find_column(table, theirs) %}
        {% if column %} {% do found.update({ours: column}) %} {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro columns_starting(table, prefix) %}
    {% set found = [] %}
    {% for column in table.columns if column.key.startswith(prefix) %}
        {% do found.append(column) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# A column that a layout works out from others. #}
{% macro computed(sql, name='') %}
    {{ return({'name': name, 'key': annotation_quality.folded(name), 'sql': sql, 'text': sql, 'type': 'text'}) }}
{% endmacro %}

{# One id from several columns. A bar inside a value is escaped, so that different rows keep different ids. #}
{% macro combined(columns) %}
    {% if columns | length < 2 %} {{ return(columns | first | default(none)) }} {% endif %}
    {% set parts = [] %}
    {% for column in columns %}
        {% do parts.append("replace(coalesce(trim(" ~ column.text ~ "), ''), '|', '%7C')") %}
    {% endfor %}
    {{ return(annotation_quality.computed(
        "nullif(" ~ parts | join(" || '|' || ") ~ ", '" ~ '|' * (columns | length - 1) ~ "')"
    )) }}
{% endmacro %}

{% macro stop_for_missing(table, name, fix) %}
    {% do annotation_quality.stop(
        table.title ~ ' has no column ' ~ name ~ '. Its columns are: ' ~ annotation_quality.some_of(table.columns | map(attribute='name')) ~ '. ' ~ fix
    ) %}
{% endmacro %}

{# Names for a message. #}
{% macro some_of(names) %}
    {% set names, most = names | list, annotation_quality.limits().max_listed_columns %}
    {{ return(names[:most] | map('truncate', 40, true) | join(', ') ~ (' and %d more' % (names | length - most) if names | length > most)) }}
{% endmacro %}
