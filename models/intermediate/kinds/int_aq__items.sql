-- One row per pairwise question and item that it compares. `item_index` numbers them from 0.
{{ config(enabled=annotation_quality.uses_kind('pairwise')) }}

-- depends_on: {{ ref('stg_aq__problems') }}
select
    questions.question_key,
    items.project,
    items.question,
    item,
    cast(row_number() over (partition by questions.question_key order by item) - 1 as integer) as item_index
from
    (
        select project, question, left_item as item
        from {{ ref('stg_aq__tasks') }}
        where left_item != right_item
        union
        select project, question, right_item
        from {{ ref('stg_aq__tasks') }}
        where left_item != right_item
    ) as items
inner join
    {{ ref('stg_aq__questions') }} as questions
    on items.project = questions.project
    and items.question = questions.question
