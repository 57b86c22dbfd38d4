-- One row per question with a slice value that is clearly worse than the rest: the weakest, in words.
{{ config(enabled=annotation_quality.slice_columns() | length > 0) }}

with
    weak as (
        select
            *,
            row_number() over (
                partition by question_key
                order by {{ annotation_quality.rounded('difference') }}, slice, slice_value, title
            ) as place
        from {{ ref('int_aq__slices') }}
        where is_different and shows_quality and difference < 0
    )

select
    scopes.scope_key,
    'weak_slice' as code,
    'The weakest slice is '
    || slice
    || ' "'
    || slice_value
    || '": '
    || title
    || ' is '
    || {{ annotation_quality.figure('value') }}
    || ', against '
    || {{ annotation_quality.figure('value - difference') }}
    || ' for the rest.' as diagnosis,
    'Start with that slice; aq_slices has the others.' as advice
from weak
inner join
    {{ ref('int_aq__scopes') }} as scopes
    on weak.question_key = scopes.question_key
    and scopes.is_whole_project
where place = 1
