-- One row per scope and class of its question.
{{ config(materialized=annotation_quality.internal('view')) }}

select scopes.scope_key, labels.label_key, labels.scale_rank
from {{ ref('int_aq__scopes') }} as scopes
inner join
    {{ ref('int_aq__labels') }} as labels on scopes.question_key = labels.question_key and labels.is_class
