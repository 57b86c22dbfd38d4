{# An answer of spans is one text, a JSON list such as [[0,2,"PER"],[5,6,"LOC"]]. #}
{% macro span_text(start, end, label) -%}
    '['
    || {{ start }}
    || ','
    || {{ end }}
    || ',"'
    || replace(replace({{ label }}, chr(92), chr(92) || chr(92)), '"', chr(92) || '"')
    || '"]'
{%- endmacro %}


{# An aggregate over rows of one span each, with the columns span_start, span_end and label. NULL if none has a span. #}
{% macro listed_spans() -%}
    {%- set text = annotation_quality.span_text("replace(coalesce(span_start, ''), ',', '.')", "replace(coalesce(span_end, ''), ',', '.')", "coalesce(nullif(nullif(label, ''), '(none)'), 'span')") -%}
    '['
    || {{ annotation_quality.joined('case when coalesce(span_start, span_end) is not null then ' ~ text ~ ' end', ',', 'span_start, span_end, label') }}
    || ']'
{%- endmacro %}


{% macro is_sound_span(start, end) -%}
    coalesce(
        {{ start }} >= 0
        and {{ end }} > {{ start }}
        and {{ end }} <= {{ annotation_quality.limits().max_offset }}
        and {{ start }} = floor({{ start }})
        and {{ end }} = floor({{ end }}),
        false
    )
{%- endmacro %}


{# Whether a row is one span of its answer, or marks nothing, in a table with a row per span. #}
{% macro is_span_row(question) -%}
    (
        {{ annotation_quality.kind_of(question) }} = 'spans'
        and (
            span_start is not null
            or (
                count(span_start) over (partition by {{ question }}) > 0 and coalesce(label, '') not like '[%'
            )
        )
    )
{%- endmacro %}


{# The rows, with those of one answer's spans gathered into one. A row with a bad span is set aside. #}
{% macro gathered_spans(rows, columns) %}
    {% set keys = ['project', 'question', 'task_id', 'worker_id', 'batch', 'round', 'assignment_id', 'set_aside_as', 'is_approved']
        + ['is_targeted', 'is_round_overruled', 'is_model', 'is_expert'] %}
    {% set gathered = {'label': annotation_quality.or_blank(annotation_quality.listed_spans(), 'question'), 'n_rows': 'cast(count(*) as integer)', 'started_at': 'min(started_at)'} %}
    {% for name in columns if name not in keys + gathered | list %}
        {% do gathered.update({name: 'max(' ~ name ~ ')'}) %}
    {% endfor %}
    with
        checked as (
            select
                *,
                {{ annotation_quality.is_span_row('question') }} as is_span_row,
                set_aside_as is null
                and coalesce(span_start, span_end) is not null
                and
                not {{ annotation_quality.is_sound_span(annotation_quality.as_number('span_start'), annotation_quality.as_number('span_end')) }}
                as is_bad
            from {{ rows }}
        )

    select {{ annotation_quality.replacing(columns, gathered) }}
    from checked
    where is_span_row and not is_bad
    group by {{ keys | join(', ') }}, {{ annotation_quality.sitting() }}
    union all
    select
        {{ annotation_quality.replacing(columns, {
        'set_aside_as': "case when is_bad then 'bad_span' else set_aside_as end",
        'label': "case when is_bad then '' else label end",
    }) }}
    from checked
    where is_bad or not is_span_row
{% endmacro %}
