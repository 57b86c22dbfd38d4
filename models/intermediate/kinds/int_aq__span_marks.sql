-- One row per task, set of spans that is one of its answers or its truth, and span in that set.
{{ config(enabled=annotation_quality.uses_kind('spans')) }}

with
    spans as (
        select distinct sets.label_key as set_key, span_start, span_end, labels.label_key
        from {{ ref('stg_aq__span_parts') }} as parts
        inner join {{ ref('stg_aq__span_sets') }} as sets using (project, question, is_control, written)
        inner join
            {{ ref('stg_aq__label_matches') }} as labels
            on parts.project = labels.project
            and parts.question = labels.question
            and parts.written_label = labels.written
        where span_start is not null and labels.label_key is not null
    ),

    used as (
        select task_key, label_key as set_key
        from {{ ref('int_aq__span_answers') }}
        union
        select task_key, truth_key
        from {{ ref('int_aq__span_answers') }}
        where truth_key is not null
    )

select task_key, set_key, span_start, span_end, label_key
from used
inner join spans using (set_key)
