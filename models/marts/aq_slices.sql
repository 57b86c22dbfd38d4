-- One row per project, question, slice value and headline metric. It is empty without aq_slices.
select
    scopes.project,
    scopes.question,
    scopes.slice,
    scopes.slice_value,
    comparison,
    metric,
    labels.label,
    value,
    n,
    scopes.n_votes,
    ci_low,
    ci_high,
    difference,
    is_different
from {{ annotation_quality.part('int_aq__metrics', 'slices') }} as slices
inner join {{ ref('int_aq__scopes') }} as scopes on slices.scope_key = scopes.scope_key
left join {{ ref('int_aq__labels') }} as labels on slices.label_key = labels.label_key
