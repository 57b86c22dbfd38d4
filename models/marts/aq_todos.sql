-- One row per project and thing to do this week. One about a whole form stands under its first question.
select project, question, cast(rank as integer) as rank, code, n, todo, is_of_form, cost
from {{ annotation_quality.part('int_aq__review', 'todos') }} as todos
