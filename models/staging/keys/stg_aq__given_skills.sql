-- One row per row of aq_worker_skills and worker that it applies to.
with
    given as (
        {{ annotation_quality.optional_input('aq_worker_skills', ['worker_id', 'skill'], ['project']) }}
    )

select
    workers.worker_key,
    given.worker_id,
    given.skill as written_skill,
    {{ annotation_quality.as_number('given.skill') }} as skill,
    -- A row for the project overrides a row for all projects.
    rank() over (partition by workers.worker_key order by given.project nulls last) = 1 as is_used
from given
left join
    {{ ref('stg_aq__workers') }} as workers
    on given.worker_id = workers.worker_id
    and coalesce(given.project, workers.project) = workers.project
where given.skill is not null
