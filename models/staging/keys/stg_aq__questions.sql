-- One row per project and question. Each is measured apart, and later models know it only by its key.
{{ config(materialized=annotation_quality.internal('view')) }}

select distinct
    question_key,
    project,
    question,
    {{ annotation_quality.as_string(annotation_quality.kind_of('question')) }} as kind,
    {{ annotation_quality.is_pairwise('question') }} as is_pairwise

from {{ ref('stg_aq__calendar') }}
