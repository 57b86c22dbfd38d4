-- One row per scope and class of its question.
{{ config(materialized=annotation_quality.internal('view')) }}

select scopes.scope_key, labels.label_key, labels.scale_rank
from {{ annotation_quality.measured_scopes() }} as scopes
inner join
    {{ ref('int_aq__labels') }} as labels on scopes.question_key = labels.question_key and labels.is_class
