-- One row per label. A project's classes are its declared labels, else those of its first round and its
-- controls. `class_index` numbers them from 0, and `scale_rank` orders them when every one has a position.
with
    used as (
        select distinct label_key
        from {{ ref('int_aq__task_labels') }}
        where round = 1
        union
        select label_key
        from {{ ref('stg_aq__control_answers') }}
        union
        select control_key
        from {{ ref('stg_aq__control_answers') }}
    ),

    positions as (
        select project, label, min(position) as position
        from {{ ref('stg_aq__declared_labels') }}
        group by project, label
    ),

    labels as (
        select distinct
            matches.project,
            projects.project_key,
            matches.label_key,
            matches.label,
            matches.match_text,
            positions.position,
            matches.is_declared or used.label_key is not null as is_class
        from {{ ref('stg_aq__label_matches') }} as matches
        inner join
            (select distinct project, project_key from {{ ref('stg_aq__calendar') }}) as projects
            on matches.project = projects.project
        left join used on matches.label_key = used.label_key
        left join positions on matches.project = positions.project and matches.label = positions.label
        where matches.label_key is not null
    )

select
    *,
    cast(count(case when is_class then 1 end) over (partition by project) as integer) as n_classes,
    cast(
        row_number() over (partition by project order by is_class desc, label_key) - 1 as integer
    ) as class_index,
    -- Where the project's classes start in a list of all projects' classes that leaves each a spare place.
    cast(
        rank() over (order by project) + dense_rank() over (order by project) - 2 as integer
    ) as first_class_key,
    case
        when count(position) over (partition by project) = count(*) over (partition by project)
        then cast(dense_rank() over (partition by project order by position) as integer)
    end as scale_rank
from labels
