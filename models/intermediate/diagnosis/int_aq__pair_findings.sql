-- One row per scope and finding on a pairwise question.
{{ config(enabled=annotation_quality.uses_kind('pairwise')) }}

with
    rankings as (
        select
            question_key, max(item_group) as n_groups, count(case when rank_low = 1 then 1 end) as n_leaders
        from {{ ref('int_aq__rankings') }}
        where judge_key = 0
        group by question_key
    ),

    wholes as (
        select *
        from rankings
        inner join {{ ref('int_aq__scopes') }} as scopes using (question_key)
        where is_whole_project
    )

select
    scope_key,
    'unconnected_items' as code,
    'The items fall into '
    || n_groups
    || ' groups that no comparison connects, so each group is ranked on its own.' as diagnosis,
    'Send out the comparison queue, which links them.' as advice
from wholes
where n_groups > 1
union all
select
    scope_key,
    'open_ranks',
    'Any of ' || n_leaders || ' items could rank first.',
    'Send out the comparison queue.'
from wholes
where n_groups = 1 and n_leaders > 1
union all
select
    scope_key,
    'position_bias',
    'People choose the '
    || case when value > 0 then 'left' else 'right' end
    || ' item more often than the other, by '
    || {{ annotation_quality.percent('abs(value)') }}
    || ' points. They favour that side, or the better item is usually there.',
    'Show each pair in a random order.'
from {{ ref('int_aq__position_bias') }}
where worker_key = 0 and is_biased
