{# Views of aq_lib/catalogue.py, which declares every metric. #}
{# The scorecard's metric columns, which are also the gates, by name. #}
{% macro headline_metrics() %} {{ return(annotation_quality.catalogue().headlines) }} {% endmacro %}


{# The watched metrics as rows. #}
{% macro watched_metrics() %}
    {{ annotation_quality.constant_rows(
        {'comparison': 'string', 'metric': 'string', 'phrase': 'string', 'witness': 'string'}, annotation_quality.catalogue().watched
    ) }}
{% endmacro %}


{# An aggregate over metric rows: one column of the metric that `headline` names. #}
{% macro metric_column(headline, column) %}
    {{ return("max(case when comparison = '" ~ headline.comparison ~ "' and metric = '" ~ headline.metric ~ "' then " ~ column ~ ' end)') }}
{% endmacro %}
