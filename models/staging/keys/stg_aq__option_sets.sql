-- One row per multi-select question and text given as an answer, and the set of options that it stands for.
-- Sets get label keys after those of the options, so that a set is one answer wherever answers are counted.
{{ config(enabled=annotation_quality.uses_kind('multi_select')) }}

with
    parts as (
        select distinct project, question, is_control, written, label_key, label, match_text, set_aside_as
        from {{ ref('stg_aq__label_matches') }}
        where kind = 'multi_select'
    ),

    sets as (
        select
            project,
            question,
            is_control,
            written,
            coalesce(
                {{ annotation_quality.joined('case when label_key is not null then label end', '|', 'label') }},
                '(none)'
            ) as label,
            coalesce(
                {{ annotation_quality.joined("case when label_key is not null then replace(match_text, '|', '%7C') end", '|', 'match_text') }},
                '(none)'
            ) as match_text,
            case
                when {{ annotation_quality.any_true() }} (set_aside_as = 'undeclared_label')
                then 'undeclared_label'
                when {{ annotation_quality.any_true() }} (set_aside_as is null)
                then null
                when written = '' or {{ annotation_quality.any_true() }} (match_text != '')
                then 'no_label'
                -- What is left is an empty list.
                when {{ annotation_quality.per_question('question', 'blank') }} = 'missing'
                then 'no_label'
            end as set_aside_as
        from parts
        group by project, question, is_control, written
    )

select
    sets.*,
    case
        when set_aside_as is null
        then cast(used.last_key + dense_rank() over (order by project, question, match_text) as integer)
    end as label_key
from sets
cross join (select coalesce(max(label_key), 0) as last_key from {{ ref('stg_aq__label_matches') }}) as used
