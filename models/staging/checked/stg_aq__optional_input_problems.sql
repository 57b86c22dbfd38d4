-- What can be wrong with aq_worker_skills, aq_labels and the projects that gates name.
select
    {{ annotation_quality.as_string('null') }} as project,
    {{ annotation_quality.as_string('null') }} as question,
    'skill_out_of_range' as code,
    'error' as severity,
    1 as n_rows,
    'aq_worker_skills gives worker "'
    || worker_id
    || '" the skill '
    || written_skill
    || '. A skill is an accuracy from 0 to 1: write 85% as 0.85.' as message
from {{ ref('stg_aq__given_skills') }}
where not coalesce(skill between 0 and 1, false)
union all
select
    null,
    null,
    'several_skills',
    'error',
    count(*),
    'aq_worker_skills gives worker "' || worker_id || '" several skills. Keep one.'
from {{ ref('stg_aq__given_skills') }}
where is_used and worker_key is not null
group by worker_key, worker_id
having min(skill) != max(skill)
union all
select
    null,
    null,
    'unmatched_skills',
    'warning',
    count(*),
    'No row of aq_worker_skills matches a worker. Check its worker_id and project.'
from {{ ref('stg_aq__given_skills') }}
having count(*) > 0 and count(worker_key) = 0
union all
select
    null,
    null,
    'unmatched_labels',
    'warning',
    count(*),
    'No row of aq_labels matches a project. Check its project column.'
from {{ ref('stg_aq__declared_labels') }}
having count(*) > 0 and count(project) = 0
union all
select
    project,
    question,
    'unclear_position',
    'error',
    count(*),
    'aq_labels gives "'
    || label
    || '" the position '
    || {{ annotation_quality.joined('written_position', ' and ', 'written_position') }}
    || '. Give one number.'
from {{ ref('stg_aq__declared_labels') }}
group by project, question, label
having count(written_position) > count(position) or min(position) != max(position)
union all
select
    project,
    question,
    'partial_scale',
    'warning',
    count(*) - count(position),
    'aq_labels gives only some labels of project "'
    || project
    || '" a position, so it has no ordered metrics.'
from {{ ref('stg_aq__declared_labels') }}
where project is not null
group by project, question
having count(distinct case when position is not null then label end) between 1 and count(distinct label) - 1
union all
select
    project,
    null,
    'unknown_project',
    'error',
    0,
    'aq_gates sets limits for project "' || project || '", which is not in aq_annotations. Correct the name.'
from ({{ annotation_quality.gate_limit_rows() }}) as limits
where project is not null and project not in (select project from {{ ref('stg_aq__questions') }})
group by project
union all
select
    null,
    question,
    'unknown_question',
    'error',
    0,
    'aq_gates sets limits for question "'
    || question
    || '", which is not in aq_annotations. Correct the name.'
from ({{ annotation_quality.gate_limit_rows() }}) as limits
where question is not null and question not in (select question from {{ ref('stg_aq__questions') }})
group by question
