{# DuckDB's spelling of each gap in gaps.sql, which is also the default. #}
{% macro default__spellings() %}
    {{ return({
        'double': 'double',
        'as_string': 'cast({0} as string)',
        'try_double': 'try_cast({0} as double)',
        'hex_number': "cast('0x' || {0} as bigint)",
        'round_to': 'round({0}, {1})',
        'lower_case': 'lower({0})',
        'trimmed_nfc': "case when strlen({0}) = length({0}) and {0} > '!' and not (suffix({0}, ' ') or suffix({0}, chr(9)) or suffix({0}, chr(10)) "
            ~ 'or suffix({0}, chr(13))) then {0} else nfc_normalize(trim({0}, {1})) end',
        'try_timestamp': 'try_cast({0} as timestamp)',
        'epoch_seconds': 'epoch({0})',
        'time_at': 'make_timestamp(cast(round(({0}) * 1e6) as bigint))',
        'computed_once': '',
        'row_key': 'cast(row_number() over () as integer)',
        'fingerprint': 'hash({0})',
        'set_fingerprint': 'bit_xor({0})',
        'any_true': 'bool_or',
        'median': 'median({0})',
        'min_by': 'min_by({0}, {1})',
        'earliest_key': 'cast(min(cast(epoch_us({1}) as hugeint) * 4294967296 + {0}) & 4294967295 as integer)',
        'joined': 'string_agg({0}, {1} order by {2})',
    }) }}
{% endmacro %}

{% macro default__quoted_text(text) %} {{ return("'" ~ text | replace("'", "''") ~ "'") }} {% endmacro %}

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

{% macro default__cannot_compose(text) %} {{ return('false') }} {% endmacro %}

{% macro default__utc_time(column, type) %}
    {{ return(("timezone('UTC', {})" if 'with time zone' in type else 'cast({} as timestamp)').format(column)) }}
{% endmacro %}

{% macro default__start_of(unit, day) %}
    {{ return("cast(date_trunc('{}', {}) as date)".format(unit, day)) }}
{% endmacro %}

{% macro default__check_engine() %}
    {% if target.type != 'duckdb' %}
        {% do annotation_quality.stop(
            'The package runs on DuckDB, PostgreSQL and Spark, and experimentally on Databricks and Snowflake, but the target is ' ~ target.type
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
