-- One row per project, question, period, model and reference: the model's scores beside a person's on the
-- same tasks.
select
    {{ annotation_quality.columns('scopes', 'project period period_start question') }},
    workers.worker_id,
    {{ annotation_quality.columns('scores', 'reference n accuracy human_accuracy difference ci_low') }},
    {{ annotation_quality.columns('scores', 'ci_high verdict_agreement is_main can_stand_in') }},
    {{ annotation_quality.columns('scores', 'stand_in_reason weak_slices accuracy_ci_low') }},
    {{ annotation_quality.columns('scores', 'accuracy_ci_high cohen_kappa cohen_kappa_ci_low') }},
    {{ annotation_quality.columns('scores', 'cohen_kappa_ci_high spearman spearman_ci_low') }},
    {{ annotation_quality.columns('scores', 'spearman_ci_high leniency leniency_ci_low leniency_ci_high') }},
    {{ annotation_quality.columns('scores', 'mae') }},
    sides.value as position_bias,
    sides.ci_low as position_bias_ci_low,
    sides.ci_high as position_bias_ci_high,
    sides.is_biased as is_position_biased
from {{ annotation_quality.part('int_aq__metrics', 'judges') }} as scores
inner join {{ ref('int_aq__scopes') }} as scopes on scores.scope_key = scopes.scope_key
inner join {{ ref('stg_aq__workers') }} as workers on scores.worker_key = workers.worker_key
left join
    {{ annotation_quality.part('int_aq__fit', 'side_bias') }} as sides
    on scores.scope_key = sides.scope_key
    and scores.worker_key = sides.worker_key
