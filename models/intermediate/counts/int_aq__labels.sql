-- One row per label or set. A choice's classes are its declared labels, else those of its first round and
-- its controls. Those of sets are their marks' labels, and a rating has none. `class_index` numbers them
-- from 0, and `scale_rank` orders a choice's labels when every one has a position. Python reads only those
-- that are `is_named`, which are few.
{% set aq = annotation_quality %}
with
    used as (
        select distinct label_key
        from {{ ref('int_aq__task_labels') }}
        where round <= 1
        {% for key in ['label_key', 'control_key'] %}
            union
            select {{ key }}
            from {{ aq.control_answers() }} as answers
        {% endfor %}
    ),
    labels as (
        select
            labels.*,
            questions.is_choice,
            labels.is_in_set
            or (questions.is_choice and (labels.is_declared or used.label_key is not null)) as is_class,
            count(*) over (partition by labels.question_key) as n_labels
        from {{ aq.keyed_labels() }} as labels
        inner join {{ aq.questions() }} as questions on labels.question_key = questions.question_key
        left join used on labels.label_key = used.label_key
    )
select
    *,
    is_choice
    or is_class
    or (position is not null and n_labels <= {{ aq.limits().max_scale_points }}) as is_named,
    cast(count(case when is_class then 1 end) over (partition by question_key) as integer) as n_classes,
    cast(
        row_number() over (partition by question_key order by is_class desc, label_key) - 1 as integer
    ) as class_index,
    case
        when is_choice and count(position) over (partition by question_key) = n_labels
        then cast(dense_rank() over (partition by question_key order by position) as integer)
    end as scale_rank
from labels
