-- One row per scope and period, or combination of slice values, that counts in it. The scopes of one
-- `division` do not overlap.
{{ config(enabled=annotation_quality.graded_kinds() | length > 0, materialized=annotation_quality.internal('view')) }}

select
    scope_key,
    question_key,
    case when is_whole_project then 0 else 1 end as division,
    false as is_slice,
    period_key as member_key
from {{ ref('stg_aq__scope_members') }}
{% if annotation_quality.slice_columns() %}
    union all
    select scope_key, question_key, 1 + slice_number, true, slice_key
    from {{ ref('stg_aq__slice_members') }}
{% endif %}
