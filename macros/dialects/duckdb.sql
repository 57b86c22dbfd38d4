{# DuckDB's spelling of each gap in gaps.sql, which is also the default. #}
{% macro default__quoted_text(text) %} {{ return("'" ~ text | replace("'", "''") ~ "'") }} {% endmacro %}

{% macro default__double() %} {{ return('double') }} {% endmacro %}

{% macro default__as_string(value) %} {{ return('cast({} as string)'.format(value)) }} {% endmacro %}

{% macro default__try_double(text) %} {{ return('try_cast({} as double)'.format(text)) }} {% endmacro %}

{% macro default__hex_number(digits) %}
    {{ return("cast('0x' || {} as bigint)".format(digits)) }}
{% endmacro %}

{% macro default__round_to(value, digits) %}
    {{ return('round({}, {})'.format(value, digits)) }}
{% endmacro %}

{% macro default__lower_case(text) %} {{ return('lower({})'.format(text)) }} {% endmacro %}

{% macro default__matches(text, pattern) %}
    {{ return('regexp_matches({}, {})'.format(text, annotation_quality.literal(pattern))) }}
{% endmacro %}

{% macro default__matched_group(text, pattern, group) %}
    {{ return('regexp_extract({}, {}, {})'.format(text, annotation_quality.literal(pattern), group)) }}
{% endmacro %}

{% macro default__replace_all(text, pattern, replacement) %}
    {{ return("regexp_replace({}, {}, {}, 'g')".format(text, annotation_quality.literal(pattern), annotation_quality.literal(replacement))) }}
{% endmacro %}

{% macro default__joined_texts(separator, texts) %}
    {{ return('concat_ws({}, {})'.format(annotation_quality.literal(separator), texts | join(', '))) }}
{% endmacro %}

{% macro default__joined_to_lines(text) %}
    {{ return('cross join unnest(string_split({}, chr(10))) as parts(value)'.format(text)) }}
{% endmacro %}

{% macro default__json_list_lines(text) %}
    {{ return('array_to_string(try_cast(try_cast({} as json) as varchar[]), chr(10))'.format(text) if target.type == 'duckdb' else 'null') }}
{% endmacro %}

{% macro default__nfc(text) %} {{ return('nfc_normalize({})'.format(text)) }} {% endmacro %}

{% macro default__trimmed_nfc(text) %}
    {{ return("case when strlen({0}) = length({0}) and {0} > '!' and not (suffix({0}, ' ') or suffix({0}, chr(9)) or suffix({0}, chr(10)) or suffix({0}, chr(13))) then {0} else nfc_normalize(trim({0}, {1})) end".format(text, annotation_quality._spaces())) }}
{% endmacro %}

{% macro default__cannot_compose(text) %} {{ return('false') }} {% endmacro %}

{% macro default__try_timestamp(text) %} {{ return('try_cast({} as timestamp)'.format(text)) }} {% endmacro %}

{% macro default__epoch_seconds(time) %} {{ return('epoch({})'.format(time)) }} {% endmacro %}

{% macro default__time_at(seconds) %}
    {{ return('make_timestamp(cast(round(({}) * 1e6) as bigint))'.format(seconds)) }}
{% endmacro %}

{% macro default__utc_time(column, type) %}
    {{ return(("timezone('UTC', {})" if 'with time zone' in type else 'cast({} as timestamp)').format(column)) }}
{% endmacro %}

{% macro default__start_of(unit, day) %}
    {{ return("cast(date_trunc('{}', {}) as date)".format(unit, day)) }}
{% endmacro %}

{% macro default__computed_once() %} {{ return('') }} {% endmacro %}

{% macro default__row_key() %} {{ return('cast(row_number() over () as integer)') }} {% endmacro %}

{% macro default__fingerprint(value) %} {{ return('hash({})'.format(value)) }} {% endmacro %}

{% macro default__set_fingerprint(value) %}
    {{ return('bit_xor({})'.format(annotation_quality.fingerprint(value))) }}
{% endmacro %}

{% macro default__any_true() %} {{ return('bool_or') }} {% endmacro %}

{% macro default__median(value) %} {{ return('median({})'.format(value)) }} {% endmacro %}

{% macro default__min_by(value, key) %} {{ return('min_by({}, {})'.format(value, key)) }} {% endmacro %}

{% macro default__earliest_key(key, time) %}
    {{ return('cast(min(cast(epoch_us({1}) as hugeint) * 4294967296 + {0}) & 4294967295 as integer)'.format(key, time)) }}
{% endmacro %}

{% macro default__joined(text, separator, order_by) %}
    {{ return('string_agg({}, {} order by {})'.format(text, annotation_quality.literal(separator), order_by)) }}
{% endmacro %}

{% macro default__check_engine() %}
    {% if target.type != 'duckdb' %}
        {% do annotation_quality.stop(
            'The package runs on DuckDB, PostgreSQL, Spark, Databricks and Snowflake, but the target is ' ~ target.type
            ~ '. Export the table to Parquet and build it on DuckDB.'
        ) %}
    {% endif %}
{% endmacro %}

{% macro default__replace_relation(existing, relation, sql) %}
    {% call statement('main') %}
        {{ 'drop %s %s;' % (existing.type, existing) if existing and existing.type != relation.type }}
        {{ 'create or replace %s %s as (\n%s\n)' % (relation.type, relation, sql) }}
    {% endcall %}
{% endmacro %}
