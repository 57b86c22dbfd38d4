-- One row per label. A question's classes are its declared labels, else those of its first round and its
-- controls. `class_index` numbers them from 0, and `scale_rank` orders them when every one has a position.
with
    used as (
        select distinct label_key
        from {{ ref('int_aq__task_labels') }}
        where round <= 1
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
            questions.question_key,
            matches.label_key,
            matches.label,
            matches.match_text,
            positions.position,
            matches.is_declared or used.label_key is not null as is_class
        from {{ ref('stg_aq__label_matches') }} as matches
        inner join {{ ref('stg_aq__questions') }} as questions on matches.project = questions.project
        left join used on matches.label_key = used.label_key
        left join positions on matches.project = positions.project and matches.label = positions.label
        where matches.label_key is not null
    )

select
    *,
    cast(count(case when is_class then 1 end) over (partition by question_key) as integer) as n_classes,
    cast(
        row_number() over (partition by question_key order by is_class desc, label_key) - 1 as integer
    ) as class_index,
    case
        when count(position) over (partition by question_key) = count(*) over (partition by question_key)
        then cast(dense_rank() over (partition by question_key order by position) as integer)
    end as scale_rank
from labels
