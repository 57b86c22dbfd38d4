{# Snowflake's spelling of the gaps in gaps.sql. #}
{# It cannot compose accents, so stg_aq__rows refuses text that would need that. #}
{% macro snowflake__spellings() %}
    {% set digits = [] %}
    {% for place in range(1, 11) %}
        {% do digits.append("position(substr({0}, %s, 1) in '123456789abcdef') * %s" % (place, 16 ** (10 - place))) %}
    {% endfor %}
    {{ return(dict(
        annotation_quality.default__spellings(),
        hex_number='(%s)' % digits | join(' + '),
        trimmed_nfc='trim({0}, {1})',
        try_timestamp='try_cast({0} as timestamp_ntz)',
        epoch_seconds='(cast(date_part(epoch_microsecond, {0}) as double) / 1000000)',
        time_at='to_timestamp_ntz(cast(round(({0}) * 1000000) as bigint), 6)',
        row_key='row_number() over (order by null)',
        set_fingerprint='bitxor_agg({0})',
        any_true='boolor_agg',
        earliest_key="min_by({0}, lpad(cast(date_part(epoch_microsecond, {1}) as string), 20, '0') || lpad(cast({0} as string), 10, '0'))",
        joined="nullif(listagg({0}, {1}) within group (order by {2}), '')",
    )) }}
{% endmacro %}

{% macro snowflake__quoted_text(text) %}
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "''") ~ "'") }}
{% endmacro %}

{% macro snowflake__matches(text, pattern) %}
    {{ return('({} is not null)'.format(annotation_quality.matched_group(text, pattern, 0))) }}
{% endmacro %}

{# Its concat_ws is NULL if any part is. #}
{% macro snowflake__joined_texts(separator, texts) %}
    {% set parts = [] %}
    {% for text in texts %}
        {% do parts.append("coalesce({} || {}, '')".format(annotation_quality.literal(separator), text)) %}
    {% endfor %}
    {{ return('substr({}, {})'.format(parts | join(' || '), separator | length + 1)) }}
{% endmacro %}

{% macro snowflake__cannot_compose(text) %}
    {{ return(annotation_quality.matches(text, '[\u0300-\u036f\u1161-\u11c2\u3099\u309a]')) }}
{% endmacro %}

{% macro snowflake__utc_time(column, type) %}
    {{ return('cast({} as timestamp_ntz)'.format("convert_timezone('UTC', " ~ column ~ ')' if type.endswith(('_tz', '_ltz')) else column)) }}
{% endmacro %}

{% macro snowflake__start_of(unit, day) %}
    {{ return('cast(dateadd(day, 1 - dayofweekiso({0}), {0}) as date)'.format(day) if unit == 'week' else "cast(date_trunc('{}', {}) as date)".format(unit, day)) }}
{% endmacro %}

{# Its patterns are POSIX, in which every group counts. This gives the pattern, and each group's new number. #}
{% macro _posix(pattern) %}
    {% set numbers = [0] %}
    {% set groups = modules.re.findall('\\(\\?:|\\(', modules.re.sub('\\\\.|\\[(\\\\.|[^\\]])*\\]', '', pattern)) %}
    {% for group in groups %}
        {% if group == '(' %} {% do numbers.append(loop.index) %} {% endif %}
    {% endfor %}
    {{ return([annotation_quality.literal(pattern | replace('(?:', '(')), numbers]) }}
{% endmacro %}

{% macro snowflake__matched_group(text, pattern, group) %}
    {% set posix, numbers = annotation_quality._posix(pattern) %}
    {{ return('regexp_substr({}, {}{})'.format(text, posix, ", 1, 1, 'ce', " ~ numbers[group] if group else '')) }}
{% endmacro %}

{% macro snowflake__replace_all(text, pattern, replacement) %}
    {% set posix, numbers = annotation_quality._posix(pattern) %}
    {% set parts = modules.re.split('\\\\([0-9])', replacement) %}
    {% set renumbered = [] %}
    {% for part in parts %}
        {% do renumbered.append(part if loop.index is odd else '\\' ~ numbers[part | int]) %}
    {% endfor %}
    {{ return('regexp_replace({}, {}, {})'.format(text, posix, annotation_quality.literal(renumbered | join))) }}
{% endmacro %}

{% macro snowflake__check_engine() %} {% endmacro %}
