-- One row per pair of items whose order is worth more votes, with its task that has the fewest, if it has
-- one.
{{ config(enabled=annotation_quality.uses_kind('pairwise')) }}

with
    wanted as (
        select
            own.question_key,
            own.project,
            own.question,
            {{ annotation_quality.pair_name('own.item', 'rival.item') }} as pair,
            min(least(own.item, rival.item)) as left_item,
            min(greatest(own.item, rival.item)) as right_item,
            max({{ annotation_quality.rounded('ranked.rival_worth') }}) as worth,
            max(ranked.rival_doubt) as doubt
        from {{ ref('int_aq__rankings') }} as ranked
        inner join
            {{ ref('int_aq__items') }} as own
            on ranked.question_key = own.question_key
            and ranked.item_index = own.item_index
        inner join
            {{ ref('int_aq__items') }} as rival
            on ranked.question_key = rival.question_key
            and ranked.rival_index = rival.item_index
        where ranked.judge_key = 0
        group by 1, 2, 3, 4
    ),

    matched as (
        select
            wanted.question_key,
            wanted.project,
            wanted.question,
            wanted.pair,
            wanted.worth,
            wanted.doubt,
            coalesce(tasks.task_id, wanted.pair) as task_id,
            coalesce(tasks.left_item, wanted.left_item) as left_item,
            coalesce(tasks.right_item, wanted.right_item) as right_item,
            tasks.task_text,
            verdicts.verdict_key,
            row_number() over (
                partition by wanted.question_key, wanted.pair
                order by coalesce(verdicts.n_votes, 0), md5(tasks.task_id)
            ) as place
        from wanted
        left join
            (
                select *
                from {{ ref('stg_aq__tasks') }} as named
                where
                    not exists (
                        select 1
                        from {{ ref('int_aq__control_health') }} as controls
                        where named.task_key = controls.task_key
                    )
            ) as tasks
            on wanted.project = tasks.project
            and wanted.question = tasks.question
            and wanted.pair = {{ annotation_quality.pair_name('tasks.left_item', 'tasks.right_item') }}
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

select
    project,
    question,
    task_id,
    task_text,
    left_item,
    right_item,
    verdict_key,
    cast(row_number() over (partition by project order by worth desc, question, pair) as integer) as rank,
    case
        when doubt is null
        then 'no comparison connects these two items'
        else
            'the order of these two items is wrong with a chance of '
            || {{ annotation_quality.percent('doubt') }}
            || '%'
    end as reason
from turns
where turn = 1
