{# Where SQL engines differ. Each engine's file spells these, and takes DuckDB's spelling for those it leaves out. #}
{% macro _spelt(gap) %}
    {{ return(adapter.dispatch('spellings', 'annotation_quality')()[gap].format(*varargs)) }}
{% endmacro %}

{# Text as a SQL literal: the only way by which a user's text enters a query. #}
{% macro literal(text) %}
    {{ return(annotation_quality.as_string('null') if text is none else adapter.dispatch('quoted_text', 'annotation_quality')(text | string)) }}
{% endmacro %}

{% macro identifier(name) %}
    {% set mark = adapter.quote('')[0] %} {{ return(mark ~ name | replace(mark, mark ~ mark) ~ mark) }}
{% endmacro %}

{# One of our input columns. `sample` is a reserved word in Snowflake. #}
{% macro column_name(name) %}
    {{ return(annotation_quality.identifier(name) if name == 'sample' else name) }}
{% endmacro %}

{# Rows of constants as a select. `types` maps each column to its type; `rows` may be empty. #}
{% macro constant_rows(types, rows) %}
    {% set quoted = adapter.dispatch('quoted_text', 'annotation_quality') %}
    select
        {% for name, type in types.items() %}
            {{ annotation_quality.as_string(name) if type == 'string' else 'cast(%s as %s)' % (name, annotation_quality.double() if type == 'double' else type) }}
            as {{ name }}{{ ', ' if not loop.last }}
        {% endfor %}
    from
        (
            values
                {%- for row in rows or [[none] * types | length] %}
                    (
                        {%- for value in row -%}
                            {{ 'null' if value is none else quoted(value | string) }}{{ ', ' if not loop.last }}
                        {%- endfor -%}
                    ){{ ',' if not loop.last }}
                {%- endfor %}
        ) as constants({{ types | join(', ') }})
        {{ 'where false' if not rows }}
{% endmacro %}

{# Stops, with what to do, unless this engine is set up to give the same results as the others. #}
{% macro check_engine() %} {% do adapter.dispatch('check_engine', 'annotation_quality')() %} {% endmacro %}

{% macro _spaces() %}
    {{ return("'" ~ '\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000\u200b\ufeff\t\r\n ' ~ "'") }}
{% endmacro %}

{# ---- Types #}
{% macro double() %} {{ return(annotation_quality._spelt('double')) }} {% endmacro %}

{# Text that sorts by code point on every engine. #}
{% macro as_string(value) %} {{ return(annotation_quality._spelt('as_string', value)) }} {% endmacro %}

{# NULL for text that is no number. #}
{% macro try_double(text) %} {{ return(annotation_quality._spelt('try_double', text)) }} {% endmacro %}

{# Of ten hexadecimal digits in lower case. #}
{% macro hex_number(digits) %} {{ return(annotation_quality._spelt('hex_number', digits)) }} {% endmacro %}

{# Halves go away from zero. #}
{% macro round_to(value, digits) %}
    {{ return(annotation_quality._spelt('round_to', value, digits)) }}
{% endmacro %}

{# ---- Text #}
{% macro lower_case(text) %} {{ return(annotation_quality._spelt('lower_case', text)) }} {% endmacro %}

{% macro matches(text, pattern) %}
    {{ return(adapter.dispatch('matches', 'annotation_quality')(text, pattern)) }}
{% endmacro %}

{# A group of the first match; NULL or empty without one. Group 0 is the whole match. #}
{% macro matched_group(text, pattern, group) %}
    {{ return(adapter.dispatch('matched_group', 'annotation_quality')(text, pattern, group)) }}
{% endmacro %}

{# Write groups as \1. #}
{% macro replace_all(text, pattern, replacement) %}
    {{ return(adapter.dispatch('replace_all', 'annotation_quality')(text, pattern, replacement)) }}
{% endmacro %}

{# The texts that are not NULL, joined. #}
{% macro joined_texts(separator, texts) %}
    {{ return(adapter.dispatch('joined_texts', 'annotation_quality')(separator, texts)) }}
{% endmacro %}

{# Composed, and without blanks of any kind around it. Plain text, the usual case, skips the slow functions. #}
{% macro trimmed_nfc(text) %}
    {{ return(annotation_quality._spelt('trimmed_nfc', text, annotation_quality._spaces())) }}
{% endmacro %}

{# Whether text needs composing that the engine cannot do. #}
{% macro cannot_compose(text) %}
    {{ return(adapter.dispatch('cannot_compose', 'annotation_quality')(text)) }}
{% endmacro %}

{# ---- Times #}
{# Of a year, month and day with dashes, and perhaps a time. NULL if there is no such day. #}
{% macro try_timestamp(text) %} {{ return(annotation_quality._spelt('try_timestamp', text)) }} {% endmacro %}

{% macro epoch_seconds(time) %} {{ return(annotation_quality._spelt('epoch_seconds', time)) }} {% endmacro %}

{% macro time_at(seconds) %} {{ return(annotation_quality._spelt('time_at', seconds)) }} {% endmacro %}

{# A date or time column, with or without a zone, as a time in UTC. #}
{% macro utc_time(column, type) %}
    {{ return(adapter.dispatch('utc_time', 'annotation_quality')(column, type)) }}
{% endmacro %}

{# The first day of the day, month or week. Weeks start on Monday. #}
{% macro start_of(unit, day) %}
    {{ return(adapter.dispatch('start_of', 'annotation_quality')(unit, day)) }}
{% endmacro %}

{# ---- Keys and aggregates #}
{# After the `as` of a CTE whose columns are costly: they are not worked out again wherever they are named. #}
{% macro computed_once() %} {{ return(annotation_quality._spelt('computed_once')) }} {% endmacro %}

{# A distinct whole number per row, in no order, so that millions of ids need no sort. #}
{% macro row_key() %} {{ return(annotation_quality._spelt('row_key')) }} {% endmacro %}

{# A 64-bit hash for grouping. It differs between engines, so no result may depend on its value. #}
{% macro fingerprint(value) %} {{ return(annotation_quality._spelt('fingerprint', value)) }} {% endmacro %}

{# The same of a group's distinct values, in any order. #}
{% macro set_fingerprint(value) %}
    {{ return(annotation_quality._spelt('set_fingerprint', annotation_quality.fingerprint(value))) }}
{% endmacro %}

{# The name of the aggregate, so that it can also take a window. #}
{% macro any_true() %} {{ return(annotation_quality._spelt('any_true')) }} {% endmacro %}

{% macro median(value) %} {{ return(annotation_quality._spelt('median', value)) }} {% endmacro %}

{% macro min_by(value, key) %} {{ return(annotation_quality._spelt('min_by', value, key)) }} {% endmacro %}

{# The key of the earliest row. Of several, the lowest. #}
{% macro earliest_key(key, time) %}
    {{ return(annotation_quality._spelt('earliest_key', key, time)) }}
{% endmacro %}

{# The texts in order, joined; NULL if there are none. #}
{% macro joined(text, separator, order_by) %}
    {{ return(annotation_quality._spelt('joined', text, annotation_quality.literal(separator), order_by)) }}
{% endmacro %}
