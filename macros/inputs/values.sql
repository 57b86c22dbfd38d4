{# Text to numbers, times and labels. What cannot be read becomes NULL, and the caller reports it. #}

{% macro as_number(text) %}
    {% set number = "try_cast(replace(" ~ text ~ ", ',', '.') as double)" %}
    {{ return('case when abs(' ~ number ~ ') < 1e300 then ' ~ number ~ ' end') }}
{% endmacro %}


{# A column as UTC time. A time without a zone is taken as UTC. #}
{% macro as_time(column) %}
    {% if not column %} {{ return('cast(null as timestamp)') }} {% endif %}
    {{ return(adapter.dispatch('as_time', 'annotation_quality')(column)) }}
{% endmacro %}

{% macro default__as_time(column) %}
    {% if 'with time zone' in column.type %} {{ return("timezone('UTC', " ~ column.sql ~ ')') }} {% endif %}
    {% if column.type.startswith(('timestamp', 'date')) %} {{ return('cast(' ~ column.sql ~ ' as timestamp)') }} {% endif %}
    {% set text = annotation_quality.as_text(column) %}
    case
        when not regexp_matches({{ text }}, '^[0-9]{4}[-/]') then null
        when regexp_matches({{ text }}, ':[0-9.]+ ?(Z|[-+][0-9:]+|[A-Za-z/_]+)$')
        then timezone('UTC', try_cast({{ text }} as timestamptz))
        else try_cast({{ text }} as timestamp)
    end
{% endmacro %}


{# A label as it is shown: composed, and without blanks of any kind around it. #}
{% macro tidy_label(text) %}
    {% set blank = '[\\s\u00a0\u200b\u3000\ufeff]+' %}
    {{ return(annotation_quality.nfc(annotation_quality.replace_all(text, '^' ~ blank ~ '|' ~ blank ~ '$', ''))) }}
{% endmacro %}


{# A label as it is matched. lower() alone leaves the sharp s and the final sigma unfolded. #}
{% macro normalised_label(text) %}
    {% set folded = 'replace(replace(lower(' ~ annotation_quality.tidy_label(text) ~ "), 'ß', 'ss'), 'ς', 'σ')" %}
    {{ return(annotation_quality.replace_all(folded, '^([-+]?[0-9]+)[.]0+$', '\\1')) }}
{% endmacro %}
