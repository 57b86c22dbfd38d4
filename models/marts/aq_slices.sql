-- One row per project, question, slice value and headline metric. It is empty without aq_slices.
select
    {{ annotation_quality.columns('scopes', 'project question slice slice_value') }},
    {{ annotation_quality.columns('slices', 'comparison metric value n ci_low ci_high difference is_different') }},
    labels.label,
    scopes.n_votes
from {{ annotation_quality.part('int_aq__metrics', 'slices') }} as slices
inner join {{ ref('int_aq__scopes') }} as scopes on slices.scope_key = scopes.scope_key
left join {{ ref('int_aq__labels') }} as labels on slices.label_key = labels.label_key
