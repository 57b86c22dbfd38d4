{# Prints the scorecard at the end of a run that built it. aq_lib/review/summary.py has the words. #}
{% macro print_summary(results) %}
    {% set names = annotation_quality.built_models(results) | map(attribute='name') | list %}
    {% if 'aq_scorecard' in names and not flags.EMPTY and annotation_quality.setting('aq_print_summary') %}
        {% for row in annotation_quality.query_rows('select opening, todos, closing from ' ~ annotation_quality.model_relation('int_aq__review') ~ " where part = 'summary'") %}
            {% do log([row.opening, 'aq_todos' in names and row.todos, row.closing] | select | join, info=true) %}
        {% endfor %}
    {% endif %}
    {{ return('') }}
{% endmacro %}
