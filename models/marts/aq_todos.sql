-- One row per project and thing to do this week. One about a whole form stands under its first question.
select
    todos.project,
    coalesce(todos.question, firsts.question) as question,
    todos.rank,
    todos.code,
    todos.n,
    todos.todo,
    todos.is_of_form
from {{ ref('int_aq__todos') }} as todos
inner join
    (select project, min(question) as question from {{ ref('stg_aq__questions') }} group by project) as firsts
    on todos.project = firsts.project
