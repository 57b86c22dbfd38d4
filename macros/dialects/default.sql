{# The gaps between SQL engines. Each default is DuckDB's spelling. #}
{# Text as a SQL literal: the only way by which a user's text enters a query. #}
{% macro literal(text) %}
    {{ return('cast(null as string)' if text is none else adapter.dispatch('quoted_text', 'annotation_quality')(text | string)) }}
{% endmacro %}
{% macro default__quoted_text(text) %} {{ return("'" ~ text | replace("'", "''") ~ "'") }} {% endmacro %}

{% macro identifier(name) %}
    {% set mark = adapter.quote('')[0] %} {{ return(mark ~ name | replace(mark, mark ~ mark) ~ mark) }}
{% endmacro %}

{# Replace every match. Write groups as \1. #}
{% macro replace_all(text, pattern, replacement) %}
    {{ return(adapter.dispatch('replace_all', 'annotation_quality')(text, pattern, replacement)) }}
{% endmacro %}
{% macro default__replace_all(text, pattern, replacement) %}
    {{ return('regexp_replace(' ~ text ~ ', ' ~ annotation_quality.literal(pattern) ~ ', ' ~ annotation_quality.literal(replacement) ~ ", 'g')") }}
{% endmacro %}

{% macro nfc(text) %} {{ return(adapter.dispatch('nfc', 'annotation_quality')(text)) }} {% endmacro %}
{% macro default__nfc(text) %} {{ return('nfc_normalize(' ~ text ~ ')') }} {% endmacro %}

{# Composed, and without spaces of any width around it. Plain text, the usual case, skips the slow functions. #}
{% macro trimmed_nfc(text) %}
    {{ return(adapter.dispatch('trimmed_nfc', 'annotation_quality')(text)) }}
{% endmacro %}
{% macro default__trimmed_nfc(text) %}
    {{ return("case when strlen({0}) = length({0}) and {0} not like ' %' and {0} not like '% ' then {0} else nfc_normalize(trim({0})) end".format(text)) }}
{% endmacro %}

{# In a select list: one row per line of the text. #}
{% macro each_line(text) %}
    {{ return(adapter.dispatch('each_line', 'annotation_quality')(text)) }}
{% endmacro %}
{% macro default__each_line(text) %}
    {{ return('unnest(string_split(' ~ text ~ ', chr(10)))') }}
{% endmacro %}

{# A distinct whole number per row, in no order, so that millions of ids need no sort. #}
{% macro row_key() %} {{ return(adapter.dispatch('row_key', 'annotation_quality')()) }} {% endmacro %}
{% macro default__row_key() %} {{ return('cast(row_number() over () as integer)') }} {% endmacro %}

{# A 64-bit hash for grouping. It differs between engines, so no result may depend on its value. #}
{% macro fingerprint(value) %}
    {{ return(adapter.dispatch('fingerprint', 'annotation_quality')(value)) }}
{% endmacro %}
{% macro default__fingerprint(value) %} {{ return('hash(' ~ value ~ ')') }} {% endmacro %}

{% macro epoch_seconds(time) %}
    {{ return(adapter.dispatch('epoch_seconds', 'annotation_quality')(time)) }}
{% endmacro %}
{% macro default__epoch_seconds(time) %} {{ return('epoch(' ~ time ~ ')') }} {% endmacro %}

{% macro time_at(seconds) %}
    {{ return(adapter.dispatch('time_at', 'annotation_quality')('cast(round((' ~ seconds ~ ') * 1e6) as bigint)')) }}
{% endmacro %}
{% macro default__time_at(microseconds) %} {{ return('make_timestamp(' ~ microseconds ~ ')') }} {% endmacro %}

{# A date or time column, with or without a zone, as a time in UTC. #}
{% macro utc_time(column, type) %}
    {{ return(adapter.dispatch('utc_time', 'annotation_quality')(column, type)) }}
{% endmacro %}
{% macro default__utc_time(column, type) %}
    {{ return("timezone('UTC', " ~ column ~ ')' if 'with time zone' in type else 'cast(' ~ column ~ ' as timestamp)') }}
{% endmacro %}

{% macro hex_number(digits) %}
    {{ return(adapter.dispatch('hex_number', 'annotation_quality')(digits)) }}
{% endmacro %}
{% macro default__hex_number(digits) %} {{ return("cast('0x' || " ~ digits ~ ' as bigint)') }} {% endmacro %}

{# An aggregate: the texts in order, joined. #}
{% macro joined(text, separator, order_by) %}
    {{ return(adapter.dispatch('joined', 'annotation_quality')(text, annotation_quality.literal(separator), order_by)) }}
{% endmacro %}
{% macro default__joined(text, separator, order_by) %}
    {{ return('string_agg(' ~ text ~ ', ' ~ separator ~ ' order by ' ~ order_by ~ ')') }}
{% endmacro %}

{# Rows of constants as a select. `types` maps each column to its type; `rows` may be empty. #}
{% macro constant_rows(types, rows) %}
    {% set quoted = adapter.dispatch('quoted_text', 'annotation_quality') %}
    select
        {% for name, type in types.items() %}
            cast({{ name }} as {{ type }}) as {{ name }}{{ ', ' if not loop.last }}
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

{% macro check_engine() %} {% do adapter.dispatch('check_engine', 'annotation_quality')() %} {% endmacro %}
{% macro default__check_engine() %}
    {% if target.type != 'duckdb' %}
        {% do annotation_quality.stop(
            'The package needs Python models and one of the SQL dialects that it knows, DuckDB or Spark, but the target is ' ~ target.type
            ~ '. Export the table to Parquet and build it on DuckDB.'
        ) %}
    {% endif %}
{% endmacro %}
