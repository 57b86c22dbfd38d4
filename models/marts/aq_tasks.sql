-- One row per project, question, task and round.
{% set aq = annotation_quality %}
with labels as (select label_key, label from {{ ref('int_aq__labels') }})
select
    {{ aq.columns('calendar', 'project period period_start question') }},
    {{ aq.columns('tasks', 'task_id task_text left_item right_item') }},
    verdicts.round,
    verdicts.n_votes,
    fitted.consistency,
    fitted.mean_value,
    coalesce(fitted.verdict, verdict_labels.label) as verdict,
    coalesce(fitted.is_tie, verdicts.is_tie) as is_tie,
    case
        when fitted.verdict is null then {{ aq.ratio('verdicts.n_verdict_votes', 'verdicts.n_votes') }}
    end as credibility,
    expert_labels.label as expert_label,
    coalesce(fitted.best_label, best_labels.label) as best_label,
    fitted.probability as best_label_probability,
    fitted.value as best_value,
    fitted.value_error as best_value_error
from {{ ref('int_aq__verdicts') }} as verdicts
inner join {{ ref('stg_aq__tasks') }} as tasks using (task_key)
inner join {{ aq.periods() }} as calendar on verdicts.period_key = calendar.period_key
inner join labels as verdict_labels on verdicts.verdict_key = verdict_labels.label_key
left join {{ aq.part('int_aq__fit', 'tasks') }} as fitted using (task_key, round)
left join labels as best_labels on fitted.best_key = best_labels.label_key
left join labels as expert_labels on verdicts.expert_key = expert_labels.label_key
where verdicts.round > 0
