-- One row per label of a question's spans.
{{ config(enabled=annotation_quality.uses_kind('spans'), materialized=annotation_quality.internal('view')) }}

select question_key, label_key
from {{ ref('int_aq__labels') }}
where kind = 'spans' and is_class
