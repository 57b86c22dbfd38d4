-- One row per text given as an answer of spans, and span in it. An empty answer has one row, without a label.
{{ config(enabled=annotation_quality.uses_kind('spans')) }}
{% set key = '(?:^|[{, "\'])%s["\']? *: *' %}
{% set is_object = annotation_quality.matches('part', key % 'start(?:_?[oO]ffset)?') %}

with
    texts as (
        select project, question, is_control, written, sum(n_uses) as n_uses
        from {{ annotation_quality.written_answers() }} as given
        where {{ annotation_quality.kind_of('question') }} = 'spans'
        group by project, question, is_control, written
    ),

    -- An escaped backslash or quote waits as a control character, and the marked text is dropped.
    lists as (
        {% set plain = "replace(replace(replace(written, chr(92) || chr(92), chr(1)), chr(92) || chr(34), chr(2)), chr(10), ' ')" %}
        select
            *,
            {{ annotation_quality.replace_all(annotation_quality.replace_all(plain, '"text" *: *"[^"]*"', ''), '[\\]}] *, *[\\[{]', '\n') }}
            as listed
        from texts
    ),

    split as (
        select
            project,
            question,
            is_control,
            written,
            n_uses,
            {{ annotation_quality.as_string('parts.value') }} as part
        from lists {{ annotation_quality.joined_to_lines('listed') }}
    ),

    picked as (
        select
            *,
            {% for name, before in [('start', '^[\\[ ]*'), ('end', '^[^,]*, *')] %}
                {% set number = '["\']?([-+0-9.]+)' %}
                {{ annotation_quality.try_double('case when %s then %s else %s end' % (
                    is_object, annotation_quality.extracted('part', key % (name ~ '(?:_?[oO]ffset)?') ~ number), annotation_quality.extracted('part', before ~ number)
                )) }}
                as span_{{ name }},
            {% endfor %}
            case
                {% for condition, before in [(is_object, key % 'labels?' ~ '\\[? *'), ('true', '^[^,]*,[^,]*, *')] %}
                    when {{ condition }}
                    then
                        coalesce(
                            {{ annotation_quality.extracted('part', before ~ '"([^"]*)"') }},
                            {{ annotation_quality.extracted('part', before ~ '\'?([^,}\\]\'"]*)') }}
                        )
                {% endfor %}
            end as name
        from split
    ),

    judged as (
        select
            *,
            {{ annotation_quality.is_sound_span('span_start', 'span_end') }} as is_sound,
            substr(written, 1, 1) in ('[', '{') as is_list
        from picked
    )

select
    project,
    question,
    is_control,
    written,
    n_uses,
    cast(case when is_sound then span_start end as integer) as span_start,
    cast(case when is_sound then span_end end as integer) as span_end,
    case
        when is_sound
        then replace(replace(coalesce(name, 'span'), chr(1), chr(92)), chr(2), chr(34))
        -- It may be a mark for no answer.
        when not is_list
        then written
    end as written_label,
    not is_sound and is_list and replace(written, ' ', '') not in ('[]', '{}') as is_bad
from judged
