{# Raises the messages that a query selects, if there are any. #}
{% macro stop_on_errors(messages) %}
    {% if execute and not flags.EMPTY %}
        {% set errors = run_query(messages ~ ' order by 1 limit ' ~ annotation_quality.limits().max_listed_errors) %}
        {% if errors | length %}
            {% do annotation_quality.stop(errors.columns[0].values() | join('\n')) %}
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro stop_on_input_errors(problems) %}
    {% do annotation_quality.stop_on_errors('select message from ' ~ problems ~ " where severity = 'error'") %}
{% endmacro %}


{% macro stop_on_undeclared_metrics(metrics) %}
    {% do annotation_quality.stop_on_errors(
        "select distinct metric || ' of ' || comparison || ' is measured, but aq_lib/catalogue.py does not declare it.' from "
        ~ metrics ~ ' where not is_declared'
    ) %}
{% endmacro %}
