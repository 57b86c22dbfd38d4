{# Each check in this folder is a select of a severity and a message that names the cause and the fix. #}
{% macro stop_on_errors(problems) %}
    {% if execute and not flags.EMPTY %}
        {% set errors = run_query('select message from ' ~ problems ~ " where severity = 'error' order by message limit 5") %}
        {% if errors | length %}
            {% do annotation_quality.stop(errors.columns[0].values() | join('\n')) %}
        {% endif %}
    {% endif %}
{% endmacro %}
