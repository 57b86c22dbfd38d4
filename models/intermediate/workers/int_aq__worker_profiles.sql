-- One row per scope and worker who has a used answer, or whose pages all expired: all that is known of them.
with
    listed as (
        select scope_key, worker_key
        from {{ ref('int_aq__skills') }}
        union
        select scope_key, worker_key
        from {{ ref('int_aq__worker_pace') }}
        where is_often_overdue
    )

select
    listed.scope_key,
    listed.worker_key,
    cast(coalesce(skills.n_votes, 0) as bigint) as n_votes,
    cast(coalesce(skills.control_n_answers, 0) as bigint) as n_control,
    cast(coalesce(skills.expert_n_answers, 0) as bigint) as n_expert,
    {% for side in ['control', 'mv'] %}
        {% for metric in ['accuracy', 'balanced_accuracy', 'macro_f1', 'mcc'] %}
            skills.{{ side }}_{{ metric }},
        {% endfor %}
    {% endfor %}
    skills.expert_accuracy,
    skills.skill,
    skills.smoothed_accuracy,
    cast(coalesce(skills.own_n_answers, 0) as bigint) as n_repeated,
    skills.own_accuracy as self_agreement,
    pace.seconds_per_task,
    pace.is_too_fast,
    coalesce(pace.is_often_overdue, false) as is_often_overdue,
    coalesce(habits.is_volume_outlier, false) as is_volume_outlier,
    coalesce(habits.is_single_answer, false) as is_single_answer,
    habits.is_control_gamer,
    drift.drift is not null as is_drifting,
    drift.drift,
    decisions.estimated_accuracy,
    decisions.ci_low as estimated_accuracy_ci_low,
    decisions.ci_high as estimated_accuracy_ci_high,
    decisions.informedness,
    coalesce(decisions.action, 'needs_evidence') as action,
    coalesce(
        decisions.action_reason,
        'None of their answers can be checked against another vote, a control or an expert.'
    ) as action_reason
from listed
left join {{ ref('int_aq__worker_decisions') }} as decisions on listed.worker_key = decisions.worker_key
{% for name, source in [('skills', 'skills'), ('pace', 'worker_pace'), ('habits', 'worker_habits'), ('drift', 'worker_drift')] %}
    left join
        {{ ref('int_aq__' ~ source) }} as {{ name }}
        on listed.scope_key = {{ name }}.scope_key
        and listed.worker_key = {{ name }}.worker_key
{% endfor %}
