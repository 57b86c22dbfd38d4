-- One row per row of aq_labels and project that it applies to.
with given as ({{ annotation_quality.optional_input('aq_labels', ['label'], ['project', 'position']) }})

select
    projects.project,
    {{ annotation_quality.tidy_label('given.label') }} as label,
    {{ annotation_quality.normalised_label('given.label') }} as normalised,
    given.position as written_position,
    {{ annotation_quality.as_number('given.position') }} as position
from given
left join
    (select distinct project from {{ ref('stg_aq__calendar') }}) as projects
    on coalesce(given.project, projects.project) = projects.project
where given.label is not null
