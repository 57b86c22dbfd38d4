{# Prints the scorecard at the end of a run that built it. aq_lib/review/summary.py has the words. #}
{% macro print_summary(built) %}
    {% if annotation_quality.setting('aq_print_summary') %}
        {% for row in annotation_quality.query_rows('select opening, todos, closing from ' ~ annotation_quality.built_relation('int_aq__review') ~ " where part = 'summary'") %}
            {% do log([row.opening, 'aq_todos' in built and row.todos, row.closing] | select | join, info=true) %}
        {% endfor %}
    {% endif %}
{% endmacro %}
