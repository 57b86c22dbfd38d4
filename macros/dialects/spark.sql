{# Spark's spelling of the gaps in gaps.sql. Databricks takes it too. #}
{#
It has no function that composes accents, but ships ICU. A reflect() call may stand only in a plain select list.
Databricks may forbid it, so there stg_aq__rows refuses text that would need it.
#}
{% macro spark__spellings() %}
    {% set trimmed = "regexp_replace({0}, concat('^[', {1}, ']+|[', {1}, ']+$'), '')" %}
    {{ return(dict(
        annotation_quality.default__spellings(),
        hex_number='cast(conv({0}, 16, 10) as bigint)',
        trimmed_nfc="case when {0} is null or octet_length({0}) = length({0}) then btrim({0}, {1}) else reflect('com.ibm.icu.text.Normalizer', 'compose', %s, false) end" % trimmed
            if target.type == 'aqspark' else trimmed,
        epoch_seconds='(unix_micros({0}) / 1e6)',
        time_at='timestamp_micros(cast(round(({0}) * 1e6) as bigint))',
        row_key='monotonically_increasing_id() + 1',
        fingerprint='xxhash64({0})',
        earliest_key='min_by({0}, ({1}, {0}))',
        joined='listagg({0}, {1}) within group (order by {2})',
    )) }}
{% endmacro %}

{% macro spark__quoted_text(text) %}
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', "$' '{") ~ "'") }}
{% endmacro %}

{% macro spark__matches(text, pattern) %}
    {{ return('({} rlike {})'.format(text, annotation_quality.literal(pattern))) }}
{% endmacro %}

{% macro spark__replace_all(text, pattern, replacement) %}
    {{ return('regexp_replace({}, {}, {})'.format(text, annotation_quality.literal(pattern), annotation_quality.literal(replacement | replace('\\', '$')))) }}
{% endmacro %}

{% macro spark__cannot_compose(text) %}
    {{ return('false' if target.type == 'aqspark' else annotation_quality.snowflake__cannot_compose(text)) }}
{% endmacro %}

{% macro spark__utc_time(column, type) %} {{ return('cast({} as timestamp)'.format(column)) }} {% endmacro %}

{% macro spark__check_engine() %}
    {% if target.type == 'spark' and not target.get('cluster') %}
        {% do annotation_quality.stop(
            'dbt-spark runs Python models only on Databricks, where this package is experimental. Install the spark_plugin folder of this package with pip, and set type: aqspark in the profile.'
        ) %}
    {% endif %}
    {% if run_query('select current_timezone()')[0][0] not in ['UTC', 'Etc/UTC', 'GMT'] %}
        {% do annotation_quality.stop('Periods are in UTC. Set spark.sql.session.timeZone: UTC under server_side_parameters in the profile.') %}
    {% endif %}
{% endmacro %}
