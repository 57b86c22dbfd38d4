{# Text to numbers, flags and labels. What cannot be read becomes NULL, and the caller reports it. #}

{% macro as_number(text) %}
    {% set number = "try_cast(replace(" ~ text ~ ", ',', '.') as double)" %}
    {{ return('case when abs(' ~ number ~ ') < 1e300 then ' ~ number ~ ' end') }}
{% endmacro %}


{% macro is_true(column) %}
    {{ return('lower(trim(' ~ column.text ~ ")) in ('true', 't', '1', '1.0', 'yes', 'on', 'wahr', 'vrai')" if column else 'false') }}
{% endmacro %}


{# A label as it is shown: composed, and without blanks of any kind around it. #}
{% macro tidy_label(text) %}
    {% set blank = '[\\s\u00a0\u200b\u3000\ufeff]+' %}
    {{ return(annotation_quality.nfc(annotation_quality.replace_all(text, '^' ~ blank ~ '|' ~ blank ~ '$', ''))) }}
{% endmacro %}


{# A label as it is matched. lower() alone leaves the sharp s and the final sigma unfolded. #}
{% macro normalised_label(text) %}
    {% set folded = 'replace(replace(lower(' ~ annotation_quality.tidy_label(text) ~ "), 'ß', 'ss'), 'ς', 'σ')" %}
    {% set dotted = annotation_quality.replace_all(folded, '^([-+]?[0-9]+),([0-9]{1,2})$', '\\1.\\2') %}
    {{ return(annotation_quality.replace_all(dotted, '^([-+]?[0-9]+)[.]0+$', '\\1')) }}
{% endmacro %}
