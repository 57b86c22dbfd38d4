-- One row per question of spans and text given as an answer, and the set of spans that it stands for. Like
-- a set of options, it gets a label key, and is one answer wherever answers are counted.
{{ config(enabled=annotation_quality.uses_kind('spans')) }}

with
    parts as (
        select distinct
            parts.project,
            parts.question,
            parts.is_control,
            parts.written,
            span_start,
            span_end,
            labels.label_key,
            labels.label,
            case
                when is_bad
                then 'bad_span'
                when span_start is null and labels.set_aside_as is null and labels.match_text != '(none)'
                then 'bad_span'
                when span_start is null or labels.set_aside_as = 'undeclared_label'
                then labels.set_aside_as
            end as set_aside_as
        from {{ ref('stg_aq__span_parts') }} as parts
        left join
            {{ ref('stg_aq__label_matches') }} as labels
            on parts.project = labels.project
            and parts.question = labels.question
            and parts.written_label = labels.written
    ),

    sets as (
        select
            project,
            question,
            is_control,
            written,
            coalesce(
                '['
                || {{ annotation_quality.joined('case when label_key is not null then ' ~ annotation_quality.span_text('span_start', 'span_end', 'label') ~ ' end', ',', 'span_start, span_end, label_key') }}
                || ']',
                '(none)'
            ) as label,
            case
                when count(span_start) = 0
                then min(set_aside_as)
                when {{ annotation_quality.any_true() }} (set_aside_as = 'undeclared_label')
                then 'undeclared_label'
            end as set_aside_as
        from parts
        group by project, question, is_control, written
    )

select
    sets.*,
    label as match_text,
    case
        when set_aside_as is null
        then cast(used.last_key + dense_rank() over (order by project, question, label) as integer)
    end as label_key
from sets
cross join
    (
        select coalesce(max(label_key), 0) as last_key
        from
            (
                select label_key
                from {{ ref('stg_aq__label_matches') }}
                {% if annotation_quality.uses_kind('multi_select') %}
                    union all
                    select label_key
                    from {{ ref('stg_aq__option_sets') }}
                {% endif %}
            ) as keyed
    ) as used
