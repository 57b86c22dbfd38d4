-- One row per project, question, period, model and reference: the model's scores beside a person's on the
-- same tasks.
{% set aq = annotation_quality %}
select
    {{ aq.columns('scopes', 'project period period_start question') }},
    workers.worker_id,
    {{ aq.columns('scores', 'reference n accuracy human_accuracy difference ci_low') }},
    {{ aq.columns('scores', 'ci_high verdict_agreement is_main can_stand_in') }},
    {{ aq.columns('scores', 'stand_in_reason weak_slices accuracy_ci_low') }},
    {{ aq.columns('scores', 'accuracy_ci_high cohen_kappa cohen_kappa_ci_low') }},
    {{ aq.columns('scores', 'cohen_kappa_ci_high spearman spearman_ci_low') }},
    {{ aq.columns('scores', 'spearman_ci_high leniency leniency_ci_low leniency_ci_high') }},
    {{ aq.columns('scores', 'mae coverage self_agreement') }},
    sides.value as position_bias,
    sides.ci_low as position_bias_ci_low,
    sides.ci_high as position_bias_ci_high,
    sides.is_biased as is_position_biased
from {{ aq.part('int_aq__metrics', 'judges') }} as scores
inner join {{ ref('int_aq__scopes') }} as scopes using (scope_key)
inner join {{ ref('stg_aq__workers') }} as workers using (worker_key)
left join {{ aq.part('int_aq__fit', 'side_bias') }} as sides using (scope_key, worker_key)
