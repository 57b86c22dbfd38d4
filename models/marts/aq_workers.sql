-- One row per project, period and worker.
select
    periods.project,
    periods.period,
    periods.period_start,
    workers.worker_id,
    cast(coalesce(skills.n_votes, 0) as bigint) as n_votes,
    cast(coalesce(skills.control_n_answers, 0) as bigint) as n_control,
    cast(coalesce(skills.expert_n_answers, 0) as bigint) as n_expert,
    {% for side in ['control', 'mv'] %}
        {% for metric in ['accuracy', 'balanced_accuracy', 'macro_f1', 'mcc'] %} skills.{{ side }}_{{ metric }}, {% endfor %}
    {% endfor %}
    skills.expert_accuracy,
    skills.skill,
    skills.smoothed_accuracy,
    cast(coalesce(skills.own_n_answers, 0) as bigint) as n_repeated,
    skills.own_accuracy as self_agreement,
    pace.seconds_per_task,
    pace.is_too_fast,
    coalesce(pace.is_often_overdue, false) as is_often_overdue,
    habits.is_volume_outlier,
    habits.is_single_answer,
    habits.is_control_gamer,
    drift.drift is not null as is_drifting,
    drift.drift
from {{ ref('int_aq__skills') }} as skills
inner join {{ ref('int_aq__periods') }} as periods on skills.period_key = periods.period_key
inner join {{ ref('stg_aq__workers') }} as workers on skills.worker_key = workers.worker_key
{% for flags in ['pace', 'habits', 'drift'] %}
    left join {{ ref('int_aq__worker_' ~ flags) }} as {{ flags }}
        on skills.period_key = {{ flags }}.period_key and skills.worker_key = {{ flags }}.worker_key
{% endfor %}
