{# Where SQL engines differ. Each engine's file spells these, and takes DuckDB's spelling for those it leaves out. #}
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
{% macro double() %} {{ return(adapter.dispatch('double', 'annotation_quality')()) }} {% endmacro %}

{# Text that sorts by code point on every engine. #}
{% macro as_string(value) %}
    {{ return(adapter.dispatch('as_string', 'annotation_quality')(value)) }}
{% endmacro %}

{# NULL for text that is no number. #}
{% macro try_double(text) %}
    {{ return(adapter.dispatch('try_double', 'annotation_quality')(text)) }}
{% endmacro %}

{# Of ten hexadecimal digits in lower case. #}
{% macro hex_number(digits) %}
    {{ return(adapter.dispatch('hex_number', 'annotation_quality')(digits)) }}
{% endmacro %}

{# Halves go away from zero. #}
{% macro round_to(value, digits) %}
    {{ return(adapter.dispatch('round_to', 'annotation_quality')(value, digits)) }}
{% endmacro %}


{# ---- Text #}
{% macro lower_case(text) %}
    {{ return(adapter.dispatch('lower_case', 'annotation_quality')(text)) }}
{% endmacro %}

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

{# After a table: a row per line of the text, as `parts.value`. #}
{% macro joined_to_lines(text) %}
    {{ return(adapter.dispatch('joined_to_lines', 'annotation_quality')(text)) }}
{% endmacro %}

{# The texts of a JSON list, each on a line. NULL for other text, and where the engine cannot try. #}
{% macro json_list_lines(text) %}
    {{ return(adapter.dispatch('json_list_lines', 'annotation_quality')(text)) }}
{% endmacro %}

{# Composed Unicode. #}
{% macro nfc(text) %} {{ return(adapter.dispatch('nfc', 'annotation_quality')(text)) }} {% endmacro %}

{# Composed, and without blanks of any kind around it. Plain text, the usual case, skips the slow functions. #}
{% macro trimmed_nfc(text) %}
    {{ return(adapter.dispatch('trimmed_nfc', 'annotation_quality')(text)) }}
{% endmacro %}

{# Whether text needs composing that the engine cannot do. #}
{% macro cannot_compose(text) %}
    {{ return(adapter.dispatch('cannot_compose', 'annotation_quality')(text)) }}
{% endmacro %}


{# ---- Times #}
{# Of a year, month and day with dashes, and perhaps a time. NULL if there is no such day. #}
{% macro try_timestamp(text) %}
    {{ return(adapter.dispatch('try_timestamp', 'annotation_quality')(text)) }}
{% endmacro %}

{% macro epoch_seconds(time) %}
    {{ return(adapter.dispatch('epoch_seconds', 'annotation_quality')(time)) }}
{% endmacro %}

{% macro time_at(seconds) %}
    {{ return(adapter.dispatch('time_at', 'annotation_quality')(seconds)) }}
{% endmacro %}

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
{% macro computed_once() %}
    {{ return(adapter.dispatch('computed_once', 'annotation_quality')()) }}
{% endmacro %}

{# A distinct whole number per row, in no order, so that millions of ids need no sort. #}
{% macro row_key() %} {{ return(adapter.dispatch('row_key', 'annotation_quality')()) }} {% endmacro %}

{# A 64-bit hash for grouping. It differs between engines, so no result may depend on its value. #}
{% macro fingerprint(value) %}
    {{ return(adapter.dispatch('fingerprint', 'annotation_quality')(value)) }}
{% endmacro %}

{# The same of a group's distinct values, in any order. #}
{% macro set_fingerprint(value) %}
    {{ return(adapter.dispatch('set_fingerprint', 'annotation_quality')(value)) }}
{% endmacro %}

{# The name of the aggregate, so that it can also take a window. #}
{% macro any_true() %} {{ return(adapter.dispatch('any_true', 'annotation_quality')()) }} {% endmacro %}

{% macro median(value) %} {{ return(adapter.dispatch('median', 'annotation_quality')(value)) }} {% endmacro %}

{% macro min_by(value, key) %}
    {{ return(adapter.dispatch('min_by', 'annotation_quality')(value, key)) }}
{% endmacro %}

{# The key of the earliest row. Of several, the lowest. #}
{% macro earliest_key(key, time) %}
    {{ return(adapter.dispatch('earliest_key', 'annotation_quality')(key, time)) }}
{% endmacro %}

{# The texts in order, joined; NULL if there are none. #}
{% macro joined(text, separator, order_by) %}
    {{ return(adapter.dispatch('joined', 'annotation_quality')(text, separator, order_by)) }}
{% endmacro %}
