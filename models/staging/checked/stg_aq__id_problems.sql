-- Ids that may stand for more or fewer tasks and workers than they seem to, and what a layout has doubts
-- about.
{% set limits = annotation_quality.limits() %}

with
    ids as (
        select project, question, 'task' as side, task_id as id
        from {{ ref('stg_aq__tasks') }}
        union all
        select project, question, 'worker', worker_id
        from {{ ref('stg_aq__workers') }}
    ),

    sizes as (select project, question, side, count(*) as n from ids group by project, question, side),

    -- Few ids have any of these marks, so only those are looked up.
    marked as (
        select *, {{ annotation_quality.replace_all('lower(id)', '^0*([0-9]+)([.]0+)?$', '\\1') }} as plain
        from ids
        where id like '%.0' or id like '0%' or (side = 'worker' and lower(id) != id)
    ),

    twins as (
        select project, question, side, min(id) as id, max(id) as other_id
        from
            (
                select project, question, side, id, plain
                from marked
                union
                select project, question, side, id, id
                from ids
                where
                    exists (
                        select 1
                        from marked
                        where
                            marked.project = ids.project
                            and marked.question = ids.question
                            and marked.side = ids.side
                            and marked.plain = ids.id
                    )
            ) as spelt
        group by project, question, side, plain
        having count(*) > 1
    ),

    contents as (
        select project, question, count(*) as n
        from {{ ref('stg_aq__tasks') }}
        where task_content is not null
        group by project, question, task_content
    ),

    accounts as (
        select project, question, min(worker_id) as id, max(worker_id) as other_id
        from {{ ref('stg_aq__workers') }}
        where
            project in (select project from {{ ref('stg_aq__spellings') }} where layout like 'Prodigy%')
            and worker_id like '%-%'
        group by project, question, {{ annotation_quality.extracted('worker_id', '[^-]*$', 0) }}
        having count(*) > 1
    )

select
    project,
    question,
    'id_spellings' as code,
    'doubt' as severity,
    count(*) as n_rows,
    'Some ids are spelt two ways, such as '
    || min(side || ' "' || id || '" and "' || other_id)
    || '", and count as two. If they are one, make the spellings equal.' as message
from twins
where
    (project, question, side) in (
        select project, question, side
        from twins
        inner join sizes using (project, question, side)
        group by project, question, side
        having
            side = 'worker'
            or (count(*) >= {{ limits.min_twin_tasks }} and count(*) > {{ limits.max_twin_share }} * max(n))
    )
group by project, question
union all
select
    project,
    question,
    'rounded_ids',
    'doubt',
    count(*),
    'Ids such as "'
    || min(id)
    || '" look rounded by a spreadsheet, so different ones may have become one. Export the file again, and open its ids as text.'
from ids
where
    id like '_.%+%'
    and {{ annotation_quality.matches('id', '^[0-9][.][0-9]+[eE][+][0-9]+$') }}
    or id like '_,%E+%'
group by project, question
union all
select
    project,
    question,
    'republished_tasks',
    'doubt',
    sum(case when n > 1 then n end),
    cast(sum(case when n > 1 then n end) as bigint)
    || ' HITs have the same inputs as another, and count as tasks of their own. '
    || 'If they were published again, list the Input columns as the id, as in aq_columns: {task_id: "Input.*"}.'
from contents
group by project, question
having sum(case when n > 1 then n end) > {{ limits.max_superseded_share }} * sum(n)
union all
select
    project,
    question,
    'worker_in_two_sets',
    'doubt',
    count(*),
    'The workers '
    || min('"' || id || '" and "' || other_id)
    || '" may be one person in two data sets. If so, set aq_columns: {worker_id: _annotator_name}.'
from accounts
group by project, question
union all
select project, question, 'layout_in_doubt', 'doubt', sum(n_usable), min(doubt)
from {{ ref('stg_aq__spellings') }}
where doubt is not null
group by project, question
