-- One row per label. A question's classes are its declared labels, else those of its first round and its
-- controls; those of a multi-select question are its options, and a rating has none. `class_index` numbers
-- them from 0, and `scale_rank` orders a choice's labels when every one has a position.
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

    labels as (
        select distinct
            questions.question_key,
            questions.kind,
            matches.label_key,
            matches.label,
            matches.match_text,
            matches.position,
            case
                questions.kind
                when 'choice'
                then matches.is_declared or used.label_key is not null
                else questions.kind in ('multi_select', 'spans')
            end as is_class
        from {{ ref('stg_aq__label_matches') }} as matches
        inner join
            {{ ref('stg_aq__questions') }} as questions
            on matches.project = questions.project
            and matches.question = questions.question
        left join used on matches.label_key = used.label_key
        where matches.label_key is not null
        {% for name in annotation_quality.set_models() %}
            union all
            select distinct
                questions.question_key,
                questions.kind,
                label_key,
                label,
                match_text,
                cast(null as {{ annotation_quality.double() }}),
                false
            from {{ ref(name) }} as sets
            inner join
                {{ ref('stg_aq__questions') }} as questions
                on sets.project = questions.project
                and sets.question = questions.question
            where label_key is not null
        {% endfor %}
    )

select
    *,
    cast(count(case when is_class then 1 end) over (partition by question_key) as integer) as n_classes,
    cast(
        row_number() over (partition by question_key order by is_class desc, label_key) - 1 as integer
    ) as class_index,
    case
        when
            kind = 'choice'
            and count(position) over (partition by question_key) = count(*) over (partition by question_key)
        then cast(dense_rank() over (partition by question_key order by position) as integer)
    end as scale_rank
from labels
