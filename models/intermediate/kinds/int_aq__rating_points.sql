-- One row per point of a rating's scale. A scale that is too fine to have points has no rows.
{{ config(enabled=annotation_quality.uses_kind('rating'), materialized=annotation_quality.internal('view')) }}

select question_key, position as rating, label
from
    (
        select *, count(*) over (partition by question_key) as n_points
        from {{ ref('int_aq__labels') }}
        where kind = 'rating'
    ) as points
where n_points <= {{ annotation_quality.limits().max_scale_points }}
