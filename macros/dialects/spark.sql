{# Spark's spelling of the gaps in gaps.sql. Databricks takes it too. #}
{% macro spark__quoted_text(text) %}
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', "$' '{") ~ "'") }}
{% endmacro %}

{# Spark has no function for it, but ships ICU. A reflect() call may stand only in a plain select list. #}
{% macro spark__nfc(text) %}
    {{ return('case when ' ~ text ~ " rlike '[^ -~]' then reflect('com.ibm.icu.text.Normalizer', 'compose', " ~ text ~ ', false) else ' ~ text ~ ' end') }}
{% endmacro %}

{% macro spark__hex_number(digits) %}
    {{ return('cast(conv({}, 16, 10) as bigint)'.format(digits)) }}
{% endmacro %}

{% macro spark__matches(text, pattern) %}
    {{ return('({} rlike {})'.format(text, annotation_quality.literal(pattern))) }}
{% endmacro %}

{% macro spark__replace_all(text, pattern, replacement) %}
    {{ return('regexp_replace({}, {}, {})'.format(text, annotation_quality.literal(pattern), annotation_quality.literal(replacement | replace('\\', '$')))) }}
{% endmacro %}

{% macro spark__joined_to_lines(text) %}
    {{ return('lateral view explode(split({}, chr(10))) parts as value'.format(text)) }}
{% endmacro %}

{% macro spark__trimmed_nfc(text) %}
    {{ return(annotation_quality.nfc(annotation_quality.replace_all(text, '^[\\p{Zs}\\t\\r\\n\u200b\ufeff]+|[\\p{Zs}\\t\\r\\n\u200b\ufeff]+$', ''))) }}
{% endmacro %}

{% macro spark__epoch_seconds(time) %} {{ return('(unix_micros({}) / 1e6)'.format(time)) }} {% endmacro %}

{% macro spark__time_at(seconds) %}
    {{ return('timestamp_micros(cast(round(({}) * 1e6) as bigint))'.format(seconds)) }}
{% endmacro %}

{% macro spark__utc_time(column, type) %} {{ return('cast({} as timestamp)'.format(column)) }} {% endmacro %}

{% macro spark__row_key() %} {{ return('monotonically_increasing_id() + 1') }} {% endmacro %}

{% macro spark__fingerprint(value) %} {{ return('xxhash64({})'.format(value)) }} {% endmacro %}

{% macro spark__joined(text, separator, order_by) %}
    {{ return('listagg({}, {}) within group (order by {})'.format(text, annotation_quality.literal(separator), order_by)) }}
{% endmacro %}

{% macro spark__check_engine() %}
    {% if target.type == 'spark' and not target.get('cluster') %}
        {% do annotation_quality.stop(
            'dbt-spark runs Python models only on Databricks. Install the spark_plugin folder of this package with pip, and set type: aqspark in the profile.'
        ) %}
    {% endif %}
    {% if run_query('select current_timezone()')[0][0] not in ['UTC', 'Etc/UTC', 'GMT'] %}
        {% do annotation_quality.stop('Periods are in UTC. Set spark.sql.session.timeZone: UTC under server_side_parameters in the profile.') %}
    {% endif %}
{% endmacro %}


{% macro spark__earliest_key(key, time) %}
    {{ return('min_by({0}, ({1}, {0}))'.format(key, time)) }}
{% endmacro %}
