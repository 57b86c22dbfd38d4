{# One row's span as JSON, such as [0,2,"PER"]. Its text follows if that has spaces to be left out. A box has two numbers at each end. #}
{% macro span_text() -%}
    '['
    || replace(replace(coalesce(span_start, '') || ';' || coalesce(span_end, ''), ',', '.'), ';', ',')
    || {{ annotation_quality._next_text("coalesce(nullif(label, '(none)'), '')") }}
    || coalesce({{ annotation_quality._next_text('span_piece') }}, '')
    || ']'
{%- endmacro %}

{% macro _next_text(text) -%}
    ',"' || replace(replace({{ text }}, chr(92), chr(92) || chr(92)), '"', chr(92) || '"') || '"'
{%- endmacro %}

{# An aggregate over rows of one span each, which gives their answer as a JSON list. NULL if none has a span. #}
{% macro listed_spans() -%}
    '[' || nullif(
        {{ annotation_quality.joined('case when coalesce(span_start, span_end) is not null then ' ~ annotation_quality.span_text() ~ ' end', ',', 'span_start, span_end, label') }},
        ''
    )
    || ']'
{%- endmacro %}

{# Whether a row's offsets cannot be a span's. Without any it marks nothing, unless it has a label that spans have. #}
{% macro is_bad_span() -%}
    {%- set start, end = annotation_quality.as_number('span_start'), annotation_quality.as_number('span_end') -%}
    case
        when {{ annotation_quality.kind_of('question') }} = 'boxes'
        then span_start is not null and span_end is null
        when coalesce(span_start, span_end) is null
        then label not in ('', '(none)') and count(span_start) over (partition by question, label) > 0
        else
            not coalesce(
                {{ start }} >= 0
                and {{ end }} - {{ start }} >= case
                    when {{ annotation_quality.per_question('question', 'ends', 'exclusive') }} = 'inclusive'
                    then 0
                    else 1
                end
                and {{ end }} <= {{ annotation_quality.limits().max_offset }}
                and {{ start }} = floor({{ start }})
                and {{ end }} = floor({{ end }}),
                false
            )
    end
{%- endmacro %}

{# Whether a row is one span of its answer, or marks nothing, in a table with a row per span. #}
{% macro is_span_row(question) -%}
    (
        {{ annotation_quality.kind_has('is_placed', annotation_quality.kind_of(question)) }}
        and (
            span_start is not null
            or (
                count(span_start) over (partition by {{ question }}) > 0 and coalesce(label, '') not like '[%'
            )
        )
    )
{%- endmacro %}
