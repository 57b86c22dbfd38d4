-- One row per project and question. Each is measured apart, and later models know it only by its key.
{{ config(materialized=annotation_quality.internal('view')) }}

select distinct question_key, project, 'label' as question
from {{ ref('stg_aq__calendar') }}
