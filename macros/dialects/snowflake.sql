{# Snowflake's spelling of the gaps in gaps.sql. #}
{% macro snowflake__quoted_text(text) %}
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "''") ~ "'") }}
{% endmacro %}

{% macro snowflake__hex_number(digits) %}
    {% set terms = [] %}
    {% for place in range(1, 11) %}
        {% do terms.append("position(substr({}, {}, 1) in '123456789abcdef') * {}".format(digits, place, 16 ** (10 - place))) %}
    {% endfor %}
    {{ return('(' ~ terms | join(' + ') ~ ')') }}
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

{% macro snowflake__joined_to_lines(text) %}
    {{ return(', lateral flatten(input => split({}, chr(10))) as parts'.format(text)) }}
{% endmacro %}

{% macro snowflake__trimmed_nfc(text) %}
    {{ return('trim({}, {})'.format(text, annotation_quality._spaces())) }}
{% endmacro %}

{% macro snowflake__cannot_compose(text) %}
    {{ return(annotation_quality.matches(text, '[\u0300-\u036f\u1161-\u11c2\u3099\u309a]')) }}
{% endmacro %}

{% macro snowflake__try_timestamp(text) %}
    {{ return('try_cast({} as timestamp_ntz)'.format(text)) }}
{% endmacro %}

{% macro snowflake__epoch_seconds(time) %}
    {{ return('(cast(date_part(epoch_microsecond, {}) as double) / 1000000)'.format(time)) }}
{% endmacro %}

{% macro snowflake__time_at(seconds) %}
    {{ return('to_timestamp_ntz(cast(round(({}) * 1000000) as bigint), 6)'.format(seconds)) }}
{% endmacro %}

{% macro snowflake__utc_time(column, type) %}
    {{ return('cast({} as timestamp_ntz)'.format("convert_timezone('UTC', " ~ column ~ ')' if type.endswith(('_tz', '_ltz')) else column)) }}
{% endmacro %}

{% macro snowflake__start_of(unit, day) %}
    {{ return('cast(dateadd(day, 1 - dayofweekiso({0}), {0}) as date)'.format(day) if unit == 'week' else "cast(date_trunc('{}', {}) as date)".format(unit, day)) }}
{% endmacro %}

{% macro snowflake__row_key() %} {{ return('row_number() over (order by null)') }} {% endmacro %}

{% macro snowflake__set_fingerprint(value) %}
    {{ return('bitxor_agg(hash({}))'.format(value)) }}
{% endmacro %}

{% macro snowflake__any_true() %} {{ return('boolor_agg') }} {% endmacro %}

{% macro snowflake__earliest_key(key, time) %}
    {{ return("min_by({0}, lpad(cast(date_part(epoch_microsecond, {1}) as string), 20, '0') || lpad(cast({0} as string), 10, '0'))".format(key, time)) }}
{% endmacro %}

{% macro snowflake__joined(text, separator, order_by) %}
    {{ return("nullif(listagg({}, {}) within group (order by {}), '')".format(text, annotation_quality.literal(separator), order_by)) }}
{% endmacro %}

{# Snowflake has no function for it, so stg_aq__rows refuses text that would need one. #}
{% macro snowflake__nfc(text) %} {{ return(text) }} {% endmacro %}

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
