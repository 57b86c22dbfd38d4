-- One row per project, question, period and worker who has a used answer, or whose pages all expired.
select
    scopes.project,
    scopes.period,
    scopes.period_start,
    workers.worker_id,
    profiles.n_votes,
    profiles.n_control,
    profiles.n_expert,
    profiles.control_accuracy,
    profiles.control_balanced_accuracy,
    profiles.control_macro_f1,
    profiles.control_mcc,
    profiles.mv_accuracy,
    profiles.mv_balanced_accuracy,
    profiles.mv_macro_f1,
    profiles.mv_mcc,
    profiles.expert_accuracy,
    profiles.skill,
    profiles.smoothed_accuracy,
    profiles.n_repeated,
    profiles.self_agreement,
    profiles.seconds_per_task,
    profiles.is_too_fast,
    profiles.is_often_overdue,
    profiles.is_volume_outlier,
    profiles.is_single_answer,
    profiles.is_control_gamer,
    profiles.is_drifting,
    profiles.drift,
    profiles.estimated_accuracy,
    profiles.estimated_accuracy_ci_low,
    profiles.estimated_accuracy_ci_high,
    profiles.informedness,
    profiles.action,
    profiles.action_reason,
    profiles.n_reviewed,
    profiles.acceptance_rate,
    profiles.acceptance_rate_ci_low,
    profiles.acceptance_rate_ci_high,
    scopes.question,
    profiles.leniency,
    profiles.noise,
    profiles.control_mae,
    profiles.mv_mae,
    profiles.expert_mae,
    profiles.control_micro_f1,
    profiles.mv_micro_f1,
    profiles.expert_micro_f1,
    profiles.control_span_f1,
    profiles.mv_span_f1,
    profiles.expert_span_f1,
    profiles.expert_span_precision,
    profiles.expert_span_recall,
    profiles.missed_rate,
    profiles.wrong_label_rate,
    profiles.wrong_boundary_rate,
    profiles.extra_rate,
    profiles.position_bias,
    profiles.position_bias_ci_low,
    profiles.position_bias_ci_high,
    profiles.is_position_biased,
    {% if annotation_quality.has_form() %} forms.form_action, forms.weak_questions
    {% else %}
        profiles.action as form_action,
        case when profiles.action in ('remove', 'retrain') then scopes.question end as weak_questions
    {% endif %}
from {{ ref('int_aq__worker_profiles') }} as profiles
inner join {{ ref('int_aq__scopes') }} as scopes on profiles.scope_key = scopes.scope_key
inner join {{ ref('stg_aq__workers') }} as workers on profiles.worker_key = workers.worker_key
{% if annotation_quality.has_form() %}
    left join
        {{ ref('int_aq__form_actions') }} as forms
        on workers.project = forms.project
        and workers.worker_id = forms.worker_id
{% endif %}
