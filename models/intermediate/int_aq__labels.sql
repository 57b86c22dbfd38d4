-- One row per label. A project's classes are its declared labels, else those of its first round and its controls.
with used as (
    select distinct label_key from {{ ref('int_aq__task_labels') }} where round = 1
    union
    select label_key from {{ ref('stg_aq__control_answers') }}
    union
    select control_key from {{ ref('stg_aq__control_answers') }}
),

labels as (
    select distinct project, label_key, label, match_text, is_declared
    from {{ ref('stg_aq__label_matches') }}
    where label_key is not null
)

select
    labels.*,
    projects.project_key,
    labels.is_declared or used.label_key is not null as is_class,
    count(case when labels.is_declared or used.label_key is not null then 1 end) over (partition by labels.project) as n_classes
from labels
inner join (select distinct project, project_key from {{ ref('stg_aq__calendar') }}) as projects using (project)
left join used on labels.label_key = used.label_key
