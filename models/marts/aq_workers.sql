-- One row per project, question, period and worker who has a used answer, or whose pages all expired.
{% set aq = annotation_quality %}
select
    {{ aq.columns('scopes', 'project period period_start question') }},
    workers.worker_id,
    {{ aq.columns('skills', 'control_balanced_accuracy control_macro_f1 control_mcc') }},
    {{ aq.columns('skills', 'mv_balanced_accuracy mv_macro_f1 mv_mcc skill') }},
    {% for side in ['control', 'mv', 'expert'] %}
        {{ aq.columns('profiles', side ~ '_box_f1 ' ~ side ~ '_word_error_rate') }},
        coalesce(skills.{{ side }}_accuracy, profiles.{{ side }}_pair_accuracy) as {{ side }}_accuracy,
    {% endfor %}
    {{ aq.columns('profiles', 'seconds_per_task is_too_fast is_often_overdue is_volume_outlier') }},
    {{ aq.columns('profiles', 'is_single_answer is_control_gamer is_drifting drift n_reviewed') }},
    {{ aq.columns('profiles', 'acceptance_rate control_mae mv_mae expert_mae control_micro_f1') }},
    {{ aq.columns('profiles', 'mv_micro_f1 expert_micro_f1 control_span_f1 mv_span_f1 expert_span_f1') }},
    {{ aq.columns('profiles', 'expert_span_precision expert_span_recall is_position_biased') }},
    {{ aq.columns('fitted', 'estimated_accuracy leniency noise missed_rate') }},
    {{ aq.columns('fitted', 'wrong_label_rate wrong_boundary_rate extra_rate dropped_rate added_rate changed_rate') }},
    {{ aq.columns('actions', 'action action_reason form_action weak_questions informedness camp n_checked') }},
    cast(coalesce(skills.n_votes, 0) as bigint) as n_votes,
    cast(coalesce(skills.control_n_answers, profiles.control_n, 0) as bigint) as n_control,
    cast(coalesce(skills.expert_n_answers, profiles.expert_n, 0) as bigint) as n_expert,
    case when scopes.is_choice then skills.smoothed_accuracy end as smoothed_accuracy,
    cast(coalesce(skills.own_n_answers, 0) as bigint) as n_repeated,
    skills.own_accuracy as self_agreement,
    actions.ci_low as estimated_accuracy_ci_low,
    actions.ci_high as estimated_accuracy_ci_high,
    profiles.ci_low as acceptance_rate_ci_low,
    profiles.ci_high as acceptance_rate_ci_high,
    sides.value as position_bias,
    sides.ci_low as position_bias_ci_low,
    sides.ci_high as position_bias_ci_high
from {{ aq.part('int_aq__workers', 'profiles') }} as profiles
inner join {{ ref('int_aq__scopes') }} as scopes using (scope_key)
inner join {{ ref('stg_aq__workers') }} as workers using (worker_key)
left join {{ ref('int_aq__skills') }} as skills using (scope_key, worker_key)
left join {{ aq.part('int_aq__fit', 'side_bias') }} as sides using (scope_key, worker_key)
left join {{ aq.part('int_aq__fit', 'evidence') }} as fitted using (worker_key)
inner join {{ aq.part('int_aq__workers', 'actions') }} as actions using (worker_key)
