-- One row per row of aq_labels and question that it applies to.
with
    given as (
        {{ annotation_quality.optional_input('aq_labels', ['label'], ['project', 'question', 'position']) }}
    )

select
    questions.project,
    questions.question,
    given.question as written_question,
    {{ annotation_quality.tidy_label('given.label') }} as label,
    {{ annotation_quality.normalised_label('given.label') }} as normalised,
    given.position as written_position,
    {{ annotation_quality.as_number('given.position') }} as position
from given
left join
    (select distinct project, question from {{ ref('stg_aq__calendar') }}) as questions
    on coalesce(given.project, questions.project) = questions.project
    and coalesce(given.question, questions.question) = questions.question
where given.label is not null
