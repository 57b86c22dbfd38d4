{# PostgreSQL's spelling of the gaps in gaps.sql. #}
{% macro postgres__double() %} {{ return('double precision') }} {% endmacro %}

{% macro postgres__as_string(value) %}
    {{ return('(cast({} as text) collate "C")'.format(value)) }}
{% endmacro %}

{% macro postgres__try_double(text) %}
    {{ return("case when length({0}) < 200 and {0} ~ '^\\s*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9][0-9]?)?\\s*$' then cast({0} as double precision) end".format(text)) }}
{% endmacro %}

{% macro postgres__hex_number(digits) %}
    {{ return("cast(cast('x' || lpad({}, 16, '0') as bit(64)) as bigint)".format(digits)) }}
{% endmacro %}

{% macro postgres__round_to(value, digits) %}
    {{ return('cast(round(cast({} as numeric), {}) as double precision)'.format(value, digits)) }}
{% endmacro %}

{% macro postgres__lower_case(text) %}
    {{ return('(lower(replace({}, \'İ\', \'I\') collate "und-x-icu") collate "C")'.format(text)) }}
{% endmacro %}

{% macro postgres__matches(text, pattern) %}
    {{ return('({} ~ {})'.format(text, annotation_quality.literal(pattern))) }}
{% endmacro %}

{% macro postgres__matched_group(text, pattern, group) %}
    {{ return('(regexp_match({}, {}))[{}]'.format(text, annotation_quality.literal('(' ~ pattern ~ ')'), group + 1)) }}
{% endmacro %}

{% macro postgres__joined_to_lines(text) %}
    {{ return('cross join regexp_split_to_table({}, chr(10)) as parts(value)'.format(text)) }}
{% endmacro %}

{% macro postgres__nfc(text) %} {{ return('normalize({}, nfc)'.format(text)) }} {% endmacro %}

{% macro postgres__trimmed_nfc(text) %}
    {{ return('case when octet_length({0}) = length({0}) then btrim({0}, {1}) else normalize(btrim({0}, {1}), nfc) end'.format(text, annotation_quality._spaces())) }}
{% endmacro %}

{% macro postgres__epoch_seconds(time) %}
    {{ return('cast(extract(epoch from {}) as double precision)'.format(time)) }}
{% endmacro %}

{% macro postgres__time_at(seconds) %}
    {{ return("(timestamp 'epoch' + round(({}) * 1e6) * interval '1 microsecond')".format(seconds)) }}
{% endmacro %}

{% macro postgres__computed_once() %} {{ return('materialized') }} {% endmacro %}

{% macro postgres__fingerprint(value) %}
    {{ return('hashtextextended(cast({} as text), 0)'.format(value)) }}
{% endmacro %}

{% macro postgres__median(value) %}
    {{ return('percentile_cont(0.5) within group (order by {})'.format(value)) }}
{% endmacro %}

{% macro postgres__min_by(value, key) %}
    {{ return('(array_agg({} order by {}))[1]'.format(value, key)) }}
{% endmacro %}

{% macro postgres__earliest_key(key, time) %}
    {{ return("cast((min(array[date_part('epoch', {1}), {0}]))[2] as integer)".format(key, time)) }}
{% endmacro %}

{# A cast of a day that does not exist would raise, so each part is checked first. #}
{% macro postgres__try_timestamp(text) -%}
    (
        select
            case
                when
                    written
                    !~ '^(?!0000)[0-9]{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])([T ](([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?|24:00:00))?$'
                then null
                when written ~ '^....-0?([469]|11)-31' or written ~ '^....-0?2-3[01]'
                then null
                when
                    written ~ '^....-0?2-29'
                    and date_part('month', make_date(cast(left(written, 4) as integer), 2, 28) + 1) = 3
                then null
                else cast(left(written, 26) as timestamp)
            end
        from (select {{ text }} as written offset 0) as given
    )
{%- endmacro %}

{% macro postgres__check_engine() %}
    {# Redshift takes these macros too. #}
    {% if target.type != 'postgres' %} {% do annotation_quality.default__check_engine() %}
    {% elif adapter.aq_run_python is undefined and annotation_quality.is_building() %}
        {% set root = adapter.config.load_dependencies()['annotation_quality'].project_root %}
        {% do annotation_quality.stop('On PostgreSQL, a plugin runs the Python models. Install it with:\npip install ' ~ root ~ '/postgres_plugin') %}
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
    {% set query = adapter.aq_run_python(code) if model.language == 'python' else code %}
    {% call statement('main') %}
        {{ 'create %s %s as (\n%s\n)' % (relation.type, relation, query) }}
    {% endcall %}
    {# Without statistics, the next model's plan can be hundreds of times slower. #}
    {% if relation.is_table %}
        {% call statement('analyze') %} {{ 'analyze ' ~ relation }} {% endcall %}
    {% endif %}
{% endmacro %}
