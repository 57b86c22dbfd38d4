{# Text to numbers, flags and labels. What cannot be read becomes NULL, and the caller reports it. #}
{% macro as_number(text) %}
    {% set number = annotation_quality.try_double('replace(' ~ text ~ ", ',', '.')") %}
    {{ return('case when abs(' ~ number ~ ') < 1e300 then ' ~ number ~ ' end') }}
{% endmacro %}

{# The text of a time or a number. NULL also for the marks that R, pandas and databases write for no value. #}
{% macro as_measure(column) %}
    {% set text = annotation_quality.as_text(column) %}
    {{ return('case when ' ~ text ~ " not in ('NA', 'N/A', 'n/a', '#N/A', 'NaN', 'nan', 'NaT', 'NULL', 'null', 'None', '-') then " ~ text ~ ' end') }}
{% endmacro %}

{# A duration from a number, one with thousands marked (1,234.5 or 1.234,5 or 1 234), or hours:minutes:seconds. #}
{% macro as_seconds(text) %}
    {% set grouped = '^([0-9]{1,3})(?:[ \u00a0\u202f]([0-9]{3}(?:[.,][0-9]+)?)|,([0-9]{3}[.][0-9]+)|[.]([0-9]{3},[0-9]+))$' %}
    {% set clock = '^([0-9]+):([0-5][0-9]):([0-5][0-9](?:[.,][0-9]+)?)$' %}
    case
        when {{ text }} is not null
        then
            coalesce(
                {{ annotation_quality.as_number(text) }},
                {{ annotation_quality.as_number(annotation_quality.replace_all(text, grouped, '\\1\\2\\3\\4')) }},
                {% for unit in [3600, 60, 1] %}
                    {{ '+' if not loop.first }} {{ unit }}
                    * {{ annotation_quality.as_number(annotation_quality.extracted(text, clock, loop.index)) }}
                {% endfor %}
            )
    end
{% endmacro %}

{# 1,234 is a fraction only in a file that shows decimal commas elsewhere, and 1.234 only in one that does not. #}
{% macro stop_on_unclear_numbers(table, column) %}
    {% if column and modules.re.search('text|char|string', column.type) %}
        {% set text = annotation_quality.as_text(column) %}
        {% set query %}
            select file, case when has_decimal_commas then with_point else with_comma end as example
            from (
                select
                    {{ table.file }} as file,
                    min({{ annotation_quality.extracted(text, '^[1-9][0-9]{0,2},[0-9]{3}$', 0) }}) as with_comma,
                    min({{ annotation_quality.extracted(text, '^[1-9][0-9]{0,2}[.][0-9]{3}$', 0) }}) as with_point,
                    count({{ annotation_quality.extracted(text, '(^0|[0-9]{4}),|,([0-9]{1,2}|[0-9]{4,})$', 0) }}) > 0 as has_decimal_commas
                from {{ table.from }} as given
                group by 1
            ) as files
        {% endset %}
        {% for file, example in run_query(query) if example %}
            {% do annotation_quality.stop(
                file ~ ': ' ~ column.name ~ ' holds ' ~ example ~ ', which can be read two ways. Write decimals with a point and no mark '
                ~ 'for thousands, or leave the column out by mapping duration_seconds to null in aq_columns.'
            ) %}
        {% endfor %}
    {% endif %}
{% endmacro %}

{% macro is_true(column) %}
    {{ return('lower(trim(' ~ column.text ~ ")) in ('true', 't', '1', '1.0', 'yes', 'on', 'wahr', 'vrai')" if column else 'false') }}
{% endmacro %}

{# A group of the pattern's first match, or NULL. #}
{% macro extracted(text, pattern, group=1) %}
    {{ return('nullif(' ~ annotation_quality.matched_group(text, pattern, group) ~ ", '')") }}
{% endmacro %}

{# Trimmed text, NULL when blank or when the column is absent. #}
{% macro as_text(column) %}
    {{ return("nullif(trim(" ~ column.text ~ "), '')" if column else annotation_quality.as_string('null')) }}
{% endmacro %}

{# An id or a name. macOS writes accents as separate characters, which must not make one worker two. #}
{% macro as_name(column) %}
    {{ return('nullif(' ~ annotation_quality.trimmed_nfc(column.text) ~ ", '')" if column else annotation_quality.as_text(none)) }}
{% endmacro %}

{# Text as it is written, but only if it starts or ends with a space. #}
{% macro if_padded(column) %}
    {{ return('nullif(%s, trim(%s))' % (column.text, column.text) if column else annotation_quality.as_text(none)) }}
{% endmacro %}
