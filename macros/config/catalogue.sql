{# Views of aq_lib/catalogue.py, which declares every metric. #}
{# The scorecard's metric columns, which are also the gates, by name. #}
{% macro headline_metrics() %} {{ return(annotation_quality.catalogue().headlines) }} {% endmacro %}


{# The watched metrics as rows. #}
{% macro watched_metrics() %}
    {{ annotation_quality.constant_rows(
        {'comparison': 'string', 'metric': 'string', 'kind': 'string', 'phrase': 'string', 'witness': 'string'}, annotation_quality.catalogue().watched
    ) }}
{% endmacro %}


{# An aggregate over metric rows: one column of the metric that `headline` names. #}
{% macro metric_column(headline, column) %}
    {{ return("max(case when comparison = '" ~ headline.comparison ~ "' and metric = '" ~ headline.metric ~ "' and label_key is null then " ~ column ~ ' end)') }}
{% endmacro %}


{# The names of the headlines with this role, as a SQL list. #}
{% macro names_with_role(role) %}
    {{ return("('" ~ annotation_quality.headline_metrics().items() | selectattr('1.role', 'eq', role) | map('first') | join("', '") ~ "')") }}
{% endmacro %}
