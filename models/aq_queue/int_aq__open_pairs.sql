-- One row per pair of items whose order is worth more votes, with its task that has the fewest, if it has
-- one.
{% set aq = annotation_quality %}
{{ config(enabled=aq.uses_kind('pairwise')) }}

with
    wanted as (
        select
            questions.*,
            {{ aq.pair_name('item', 'other_item') }} as pair,
            item as left_item,
            other_item as right_item,
            value as worth,
            reason
        from {{ aq.part('int_aq__fit', 'open_pairs') }} as pairs
        inner join {{ aq.questions() }} as questions on pairs.question_key = questions.question_key
    ),
    uncontrolled as (
        select named.*
        from {{ ref('stg_aq__tasks') }} as named
        left join {{ ref('int_aq__control_health') }} as controls on named.task_key = controls.task_key
        where controls.task_key is null
    ),
    matched as (
        select
            {{ aq.columns('wanted', 'question_key project question pair worth reason') }},
            coalesce(tasks.task_id, wanted.pair) as task_id,
            coalesce(tasks.left_item, wanted.left_item) as left_item,
            coalesce(tasks.right_item, wanted.right_item) as right_item,
            tasks.task_key,
            verdicts.verdict_key,
            row_number() over (
                partition by wanted.question_key, wanted.pair
                order by coalesce(verdicts.n_votes, 0), md5(tasks.task_id)
            ) as place
        from wanted
        left join
            uncontrolled as tasks
            on wanted.project = tasks.project
            and wanted.question = tasks.question
            and wanted.pair = {{ aq.pair_name('tasks.left_item', 'tasks.right_item') }}
        left join
            {{ ref('int_aq__verdicts') }} as verdicts
            on tasks.task_key = verdicts.task_key
            and verdicts.round = 1
    ),

    -- A task stands once, under the question that needs it most.
    turns as (
        select *, row_number() over (partition by project, task_id order by worth desc, question) as turn
        from matched
        where place = 1
    )

select *, row_number() over (partition by project order by worth desc, question, pair) as rank
from turns
where turn = 1
