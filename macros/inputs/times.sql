{#
    Times as people write them, to UTC. The parts are picked out by pattern and added up, so that every engine
    reads the same spellings the same way. A time without a zone is UTC; one that cannot be read is NULL.
#}
{% macro numeric_date_pattern() %}
    {{ return('^([0-9]{1,2})[-/]([0-9]{1,2})[-/]([0-9]{4}|[0-9]{2})(?:[^0-9]|$)') }}
{% endmacro %}

{% macro is_typed_time(column) %} {{ return(column.type.startswith(('timestamp', 'date'))) }} {% endmacro %}

{# A column as UTC time. `is_day_first` is SQL that says how to read 03/04/2026. #}
{% macro as_time(column, is_day_first) %}
    {% if not column %} {{ return('cast(null as timestamp)') }} {% endif %}
    {% if annotation_quality.is_typed_time(column) %}
        {{ return(annotation_quality.utc_time(column.sql, column.type)) }}
    {% endif %}
    {% set text = annotation_quality.as_text(column) %}
    {% set words = 'translate(lower(' ~ text ~ "), '\u00a0\u202f\u2212', '  -')" %}
    case
        when {{ text }} is null
        then null
        when
            {{ annotation_quality.matches(text, '^[12][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}:[0-9]{2}(?:[.][0-9]+)?)?$') }}
        then
            {{ annotation_quality.try_timestamp(text) }}
            {% set packed = '^(199[0-9]|20[0-9]{2})(0[1-9]|1[0-2])([0-3][0-9])[T_ ]?([0-2][0-9])([0-5][0-9])' %}
        {% for seconds, written in [('Z?$', '00'), ('([0-5][0-9])Z?$', '\\6')] %}
            when {{ annotation_quality.matches(text, packed ~ seconds) }}
            then
                {{ annotation_quality.try_timestamp(annotation_quality.replace_all(text, packed ~ seconds, '\\1-\\2-\\3 \\4:\\5:' ~ written)) }}
        {% endfor %}
        else {{ annotation_quality.time_at(annotation_quality.written_seconds(words, is_day_first)) }}
    end
{% endmacro %}

{# Seconds since 1970 from a count (epoch seconds or milliseconds, a spreadsheet's day number) or from words. #}
{% macro written_seconds(text, is_day_first) %}
    {% set number = annotation_quality.as_number(text) %}
    case
        when {{ number }} between 1e11 and 1e13
        then {{ number }} / 1000
        when {{ number }} between 1e8 and 1e10
        then {{ number }}
        when {{ number }} between 30000 and 80000
        then {{ annotation_quality.round_to('(' ~ number ~ ' - 25569) * 86400', 3) }}
        else
            {{ annotation_quality.epoch_seconds(annotation_quality.try_timestamp(annotation_quality.iso_date(text, is_day_first))) }}
            + {{ annotation_quality.clock_seconds(text) }}
            - {{ annotation_quality.zone_seconds(text) }}
    end
{% endmacro %}

{# The date as year-month-day text. A date with dots starts with the day, as it does wherever dots are used. #}
{% macro iso_date(text, is_day_first) %}
    {% set months = 'jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec' %}
    {% set weekday, year = '^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?', '([0-9]{4}|[0-9]{2})(?:[ ,t]|$)' %}
    {% set day, month = '([0-9]{1,2})(?:st|nd|rd|th)?', '(' ~ months ~ ')[a-z]*' %}
    {% set numeric = annotation_quality.numeric_date_pattern() %}
    case
        {% for pattern, (y, m, d), condition in [
            ('^([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?:[ ,t]|$)', (1, 2, 3), 'true'),
            ('^([12][0-9]{3})([0-9]{2})([0-9]{2})(?: |$)', (1, 2, 3), 'true'),
            ('^([0-9]{1,2})[.]([0-9]{1,2})[.]' ~ year, (3, 2, 1), 'true'),
            (numeric, (3, 2, 1), is_day_first),
            (numeric, (3, 1, 2), 'not ' ~ is_day_first),
            (weekday ~ day ~ '[-. ]+' ~ month ~ '[-., ]+' ~ year, (3, 2, 1), 'true'),
            (weekday ~ month ~ '[. ]+' ~ day ~ '(?: [0-9:]{8}(?: [-+a-z0-9]+)?)?,? ' ~ year, (3, 1, 2), 'true'),
        ] %}
            {% set month_part = annotation_quality.extracted(text, pattern, m) %}
            when {{ condition }} and {{ month_part }} is not null
            then
                lpad({{ annotation_quality.extracted(text, pattern, y) }}, 4, '20')
                || '-'
                || {% if months in pattern %}
                    cast((position({{ month_part }} in '{{ months }}') + 3) * 0.25 as integer)
                {% else %} {{ month_part }}
                {% endif %} || '-' || {{ annotation_quality.extracted(text, pattern, d) }}
        {% endfor %}
    end
{% endmacro %}

{% macro clock_seconds(text) %}
    {% set pattern = '[ t]([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:[.,][0-9]+)?))? *(?:([ap])[.]?m)?' %}
    {% set hour = 'cast(' ~ annotation_quality.extracted(text, pattern) ~ ' as integer)' %}
    case
        when
            position(':' in {{ text }}) = 0
            and {{ annotation_quality.extracted(text, '[0-9]t[0-9]|[0-9] ?[ap]m|[0-9]{2} [0-9]{1,2}[.h][0-9]', 0) }}
            is null
        then 0
        else
            3600 * case
                {{ annotation_quality.extracted(text, pattern, 4) }}
                when 'a'
                then {{ hour }} % 12
                when 'p'
                then {{ hour }} % 12 + 12
                else {{ hour }}
            end
            + 60 * cast({{ annotation_quality.extracted(text, pattern, 2) }} as integer)
            + coalesce({{ annotation_quality.as_number(annotation_quality.extracted(text, pattern, 3)) }}, 0)
    end
{% endmacro %}

{% macro zone_seconds(text) %}
    {% set hours = {
        'z': 0, 'utc': 0, 'gmt': 0, 'pst': -8, 'pdt': -7, 'mst': -7, 'mdt': -6, 'cst': -6, 'cdt': -5, 'est': -5, 'edt': -4,
        'bst': 1, 'cet': 1, 'cest': 2, 'eet': 2, 'eest': 3, 'msk': 3, 'jst': 9,
    } %}
    {% set clock = '[0-9]:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)? *(?:[ap][.]?m[.]?)? *[(]?' %}
    {% set offset = clock ~ '(?:utc|gmt)?([-+])([0-9]{1,2}):?([0-9]{2})?(?:[^0-9:]|$)' %}
    case
        when {{ annotation_quality.extracted(text, offset) }} is not null
        then
            case when {{ annotation_quality.extracted(text, offset) }} = '-' then -60 else 60 end * (
                60 * cast({{ annotation_quality.extracted(text, offset, 2) }} as integer)
                + coalesce(cast({{ annotation_quality.extracted(text, offset, 3) }} as integer), 0)
            )
        else
            case
                coalesce({{ annotation_quality.extracted(text, clock ~ '([-+a-z/_]*)') }}, 'utc')
                {% for name, offset_hours in hours.items() %}
                    when '{{ name }}' then {{ 3600 * offset_hours }}
                {% endfor %}
            end
    end
{% endmacro %}

{#
    SQL that says whether a row's 03/04/2026 starts with the day. Each file speaks for itself when it has a day
    past the 12th; `usual` is the layout's habit.
#}
{% macro day_first(table, columns, usual) %}
    {% set written = [] %}
    {% for column in columns if not annotation_quality.is_typed_time(column) %}
        {% set text, pattern = annotation_quality.as_text(column), annotation_quality.numeric_date_pattern() %}
        {% do written.append(
            'select ' ~ table.file ~ ' as file, ' ~ annotation_quality.literal(column.name) ~ ' as name, ' ~ text ~ ' as text, cast('
            ~ annotation_quality.extracted(text, pattern, 1) ~ ' as integer) as one, cast('
            ~ annotation_quality.extracted(text, pattern, 2) ~ ' as integer) as two from ' ~ table.source
        ) %}
    {% endfor %}
    {% set stated = annotation_quality.setting('aq_date_order') or usual %}
    {% set day_first_files = [] %}
    {% for file, name, example, has_day_first, has_month_first in (run_query(
        'select file, min(name), min(text), max(one) > 12, max(two) > 12 from (' ~ written | join(' union all ')
        ~ ') as dates where one != two group by file'
    ) if written else []) %}
        {% if has_day_first and has_month_first %}
            {% do annotation_quality.stop(file ~ ': ' ~ name ~ ' has dates with the day first and with the month first. Write them all one way.') %}
        {% elif not (has_day_first or has_month_first or stated) %}
            {% do annotation_quality.stop(
                file ~ ': ' ~ name ~ ' has dates such as ' ~ example ~ ', which can be read two ways. Set aq_date_order to day_first or month_first.'
            ) %}
        {% elif has_day_first or (stated == 'day_first' and not has_month_first) %}
            {% do day_first_files.append(annotation_quality.literal(file)) %}
        {% endif %}
    {% endfor %}
    {{ return('(' ~ table.file ~ ' in (' ~ day_first_files | join(', ') ~ '))' if day_first_files else 'false') }}
{% endmacro %}
