{# PostgreSQL's spelling of the gaps in gaps.sql. #}
{# A cast of a day that does not exist would raise, so try_timestamp checks each part first. #}
{% macro postgres__spellings() %}
    {{ return(dict(
        annotation_quality.default__spellings(),
        double='double precision',
        as_string='(cast({0} as text) collate "C")',
        try_double="case when length({0}) < 200 and {0} ~ '^\\s*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9][0-9]?)?\\s*$' then cast({0} as double precision) end",
        hex_number="cast(cast('x' || lpad({0}, 16, '0') as bit(64)) as bigint)",
        round_to='cast(round(cast({0} as numeric), {1}) as double precision)',
        lower_case='(lower(replace({0}, \'İ\', \'I\') collate "und-x-icu") collate "C")',
        trimmed_nfc='case when octet_length({0}) = length({0}) then btrim({0}, {1}) else normalize(btrim({0}, {1}), nfc) end',
        try_timestamp="(select case when written !~ '^(?!0000)[0-9][0-9][0-9][0-9]-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])"
            ~ "([T ](([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?|24:00:00))?$' then null "
            ~ "when written ~ '^....-0?([469]|11)-31' or written ~ '^....-0?2-3[01]' then null "
            ~ "when written ~ '^....-0?2-29' and date_part('month', make_date(cast(left(written, 4) as integer), 2, 28) + 1) = 3 then null "
            ~ 'else cast(left(written, 26) as timestamp) end from (select {0} as written offset 0) as given)',
        epoch_seconds='cast(extract(epoch from {0}) as double precision)',
        time_at="(timestamp 'epoch' + round(({0}) * 1e6) * interval '1 microsecond')",
        computed_once='materialized',
        fingerprint='hashtextextended(cast({0} as text), 0)',
        median='percentile_cont(0.5) within group (order by {0})',
        min_by='(array_agg({0} order by {1}))[1]',
        earliest_key="cast((min(array[date_part('epoch', {1}), {0}]))[2] as integer)",
    )) }}
{% endmacro %}

{% macro postgres__matches(text, pattern) %}
    {{ return('({} ~ {})'.format(text, annotation_quality.literal(pattern))) }}
{% endmacro %}

{% macro postgres__matched_group(text, pattern, group) %}
    {{ return('(regexp_match({}, {}))[{}]'.format(text, annotation_quality.literal('(' ~ pattern ~ ')'), group + 1)) }}
{% endmacro %}

{% macro postgres__check_engine() %}
    {# Redshift takes these macros too. #}
    {% if target.type != 'postgres' %} {% do annotation_quality.default__check_engine() %}
    {% elif adapter.aq_run_python is undefined and annotation_quality.is_building() %}

        {% do annotation_quality.stop('On PostgreSQL, a plugin runs the Python models. Install it with:\npip install ' ~ annotation_quality.package_folder() ~ '/postgres_plugin') %}
    {% endif %}
{% endmacro %}

{% macro postgres__replace_relation(existing, relation, code) %}
    {# Dropped in a transaction of its own, since the locks on its views would hold up other threads. #}
    {% if existing %} {% do adapter.drop_relation(existing) %} {% endif %}
    {#
        Compiling these long queries costs more than it gains, and the default memory sends every sort to disk.
        Joins on several keys are estimated far too small, and a nested loop then takes minutes.
    #}
    {% call statement('settings') %}
        {{ "set local jit = off; set local work_mem = '256MB'; set local enable_nestloop = off" }}
    {% endcall %}
    {% set query = adapter.aq_run_python(code) if model.language == 'python' else annotation_quality.with_one_alias(code) %}
    {% call statement('main') %}
        {{ 'create %s %s as (\n%s\n)' % (relation.type, relation, query) }}
    {% endcall %}
    {# Without statistics, the next model's plan can be hundreds of times slower. #}
    {% if relation.is_table %}
        {% call statement('analyze') %} {{ 'analyze ' ~ relation }} {% endcall %}
    {% endif %}
{% endmacro %}

{# With --empty and --sample, dbt makes each ref a subquery with an alias of its own, which ours would follow. #}
{% macro with_one_alias(code) %}
    {{ return(modules.re.sub(' _dbt_(limit|et_filter)_subq_\\w+(?=\\s+as\\s)', '', code)) }}
{% endmacro %}

{# A table that is published for replication takes no update and no delete without a replica identity. #}
{% macro allow_replication(relation) %}
    {% if target.type == 'postgres' and run_query("select 1 from pg_class where oid = cast(%s as regclass) and relreplident = 'd'" % annotation_quality.literal(relation)) | length %}
        {% call statement('identity') %} {{ 'alter table %s replica identity full' % relation }} {% endcall %}
    {% endif %}
{% endmacro %}
