-- What can be wrong with the optional inputs, and with the projects that gates name.
select
    'error' as severity,
    'aq_worker_skills gives worker "'
    || worker_id
    || '" the skill '
    || written_skill
    || '. A skill is an accuracy from 0 to 1: write 85% as 0.85.' as message
from {{ ref('stg_aq__given_skills') }}
where not coalesce(skill between 0 and 1, false)
union all
select 'error', 'aq_worker_skills gives worker "' || worker_id || '" several skills. Keep one.'
from {{ ref('stg_aq__given_skills') }}
where is_used and worker_key is not null
group by worker_key, worker_id
having min(skill) != max(skill)
union all
select 'warning', 'No row of aq_worker_skills matches a worker. Check its worker_id and project.'
from {{ ref('stg_aq__given_skills') }}
having count(*) > 0 and count(worker_key) = 0
union all
select 'warning', 'No row of aq_labels matches a project. Check its project column.'
from {{ ref('stg_aq__declared_labels') }}
having count(*) > 0 and count(project) = 0
union all
select
    'error',
    'aq_labels gives "'
    || label
    || '" the position '
    || {{ annotation_quality.joined('written_position', ' and ', 'written_position') }}
    || '. Give one number.'
from {{ ref('stg_aq__declared_labels') }}
group by project, label
having count(written_position) > count(position) or min(position) != max(position)
union all
select
    'warning',
    'aq_labels gives only some labels of project "'
    || project
    || '" a position, so it has no ordered metrics.'
from {{ ref('stg_aq__declared_labels') }}
where project is not null
group by project
having count(distinct case when position is not null then label end) between 1 and count(distinct label) - 1
union all
select distinct
    'hint',
    'Project "'
    || project
    || '" has answers to the relabel queue, which skips audited tasks. '
    || 'So expert_accuracy may not show what relabelling gained.'
from {{ ref('stg_aq__expert_rows') }}
where
    sample = 'random'
    and project in (
        select project
        from {{ ref('stg_aq__targeted_votes') }} as targeted
        inner join {{ ref('stg_aq__tasks') }} as tasks on targeted.task_key = tasks.task_key
    )
union all
select distinct 'error', 'aq_expert_labels: sample holds "' || sample || '". Write random or targeted.'
from {{ ref('stg_aq__expert_rows') }}
where sample not in ('random', 'targeted')
union all
select
    'warning',
    count(*)
    || ' expert labels match no task, such as "'
    || coalesce(min(task_id), '')
    || '". Check their task_id and project.'
from {{ ref('stg_aq__expert_rows') }}
where task_key is null
having count(*) > 0
union all
select
    'warning',
    'Expert labels conflict on '
    || count(*)
    || ' tasks, such as "'
    || min(task_id)
    || '", and are set aside. Keep one per task.'
from {{ ref('stg_aq__expert_labels') }}
inner join {{ ref('stg_aq__tasks') }} using (task_key)
where label_key is null
having count(*) > 0
union all
select distinct
    'error',
    'aq_gates sets limits for project "' || project || '", which is not in aq_annotations. Correct the name.'
from ({{ annotation_quality.gate_limit_rows() }}) as limits
where project is not null and project not in (select project from {{ ref('stg_aq__calendar') }})
