{# dbt-spark falls back on Hive text for SQL models and on Delta for Python ones. Parquet needs neither. #}

{% macro aqspark__file_format_clause() %} using {{ config.get('file_format') or 'parquet' }} {% endmacro %}

{% macro aqspark__create_table_as(temporary, relation, compiled_code, language='sql') -%}
{%- if language == 'python' -%}
{{ compiled_code }}

model(dbtObj(spark.table), spark).write.mode("overwrite").format("{{ config.get('file_format') or 'parquet' }}").saveAsTable("{{ relation }}")
spark.catalog.clearCache()
{%- else -%}
{{ spark__create_table_as(temporary, relation, compiled_code, language) }}
{%- endif -%}
{%- endmacro %}

{% macro aqspark__load_csv_rows(model, agate_table) %}
    {% do adapter.insert_seed(this | string, agate_table) %}
    {{ return('-- loaded through the Spark session') }}
{% endmacro %}
