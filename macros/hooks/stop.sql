{# Raises the messages that a query selects, if there are any. #}
{% macro stop_on_errors(messages, order='1') %}
    {% if execute and not flags.EMPTY %}
        {% set errors = run_query(messages ~ ' order by ' ~ order ~ ' limit ' ~ annotation_quality.limits().max_listed_errors) %}
        {% if errors | length %}
            {% do annotation_quality.stop(errors.columns[0].values() | join('\n')) %}
        {% endif %}
    {% endif %}
{% endmacro %}

{% macro stop_on_input_errors(problems) %}
    {% do annotation_quality.stop_on_changed_files() %}
    {# A column that is past a limit is the wrong one, and causes the other errors. #}
    {% do annotation_quality.stop_on_errors("select message from (select distinct message, code not like 'too%' as is_minor from " ~ problems ~ " where severity = 'error') as errors", 'is_minor, message') %}
{% endmacro %}

{# Staging has read a Parquet file several times by now. aq_lib/readers/inputs.py noted its version before. #}
{% macro stop_on_changed_files() %}
    {% if execute and annotation_quality.is_file(annotation_quality.input_name('aq_annotations')) %}
        {% for table in annotation_quality.file_tables('aq_annotations', annotation_quality.built_relation('stg_aq__files')) if table.versions %}
            {% set paths = table.versions | map('first') | join(', ') %}
            {% set now = run_query("select size || ' ' || epoch_us(last_modified) from read_blob([" ~ paths ~ '])') %}
            {% if now.columns[0].values() | sort != table.versions | map('last') | sort %}
                {% do annotation_quality.stop(table.title ~ ' changed while it was being read. Let its writer finish first.') %}
            {% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}
