-- One row per project, question, task and label that got a vote in round 1. Each option of a set has its own.
{% set aq = annotation_quality %}
select
    {{ aq.columns('tasks', 'project question task_id') }},
    labels.label,
    cast(sum(counts.n_votes) as integer) as n_votes,
    {{ aq.ratio('sum(counts.n_votes)', 'min(verdicts.n_votes)') }} as vote_share
from {{ ref('int_aq__task_labels') }} as counts
inner join {{ ref('int_aq__verdicts') }} as verdicts using (task_key, round)
inner join {{ ref('stg_aq__tasks') }} as tasks using (task_key)
inner join {{ ref('int_aq__labels') }} as given on counts.label_key = given.label_key
left join
    {{ aq.part('stg_aq__vocabulary', 'members') }} as members
    on given.question_key = members.question_key
    and given.match_text = members.match_text
inner join
    {{ ref('int_aq__labels') }} as labels on coalesce(members.label_key, given.label_key) = labels.label_key
where round = 1 and verdicts.kind != 'spans'
group by tasks.project, tasks.question, tasks.task_id, labels.label
