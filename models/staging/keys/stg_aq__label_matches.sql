-- One row per project and text given as a label, and the class that it stands for. A control label has a
-- row for each of its lines. `label_key` is NULL for a text that means no answer and for an undeclared
-- label.
with
    declared as (select distinct project, label, normalised from {{ ref('stg_aq__declared_labels') }}),

    texts as (
        select project, false as is_control, label as written, label as part, n_usable as n_uses
        from {{ ref('stg_aq__spellings') }}
        union all
        select project, true, control_label, {{ annotation_quality.as_string('parts.value') }}, n_usable
        from {{ ref('stg_aq__spellings') }} {{ annotation_quality.joined_to_lines('control_label') }}
        union all
        select project, false, label, label, 0
        from {{ ref('stg_aq__expert_rows') }}
        where project is not null
        union all
        select project, false, label, label, 0
        from declared
        where project is not null
    ),

    cleaned as (
        select
            *,
            {{ annotation_quality.tidy_label('part') }} as spelling,
            {{ annotation_quality.normalised_label('part') }} as normalised
        from
            (
                select project, is_control, written, part, sum(n_uses) as n_uses
                from texts
                group by project, is_control, written, part
            ) as summed
    ),

    no_answers as (
        select distinct normalised
        from
            (
                select {{ annotation_quality.normalised_label('text') }} as normalised
                from
                    (
                        {{ annotation_quality.constant_rows({'text': 'string'}, ([''] + annotation_quality.setting('aq_missing_labels')) | batch(1) | list) }}
                    ) as listed
            ) as matched
    ),

    -- Spellings that differ only in case stay apart when both are declared.
    classes as (select *, count(*) over (partition by project, normalised) > 1 as is_exact from declared),

    matched as (
        select
            cleaned.*,
            classes.label as declared_label,
            case when classes.is_exact then cleaned.spelling else cleaned.normalised end as match_text,
            case
                when no_answers.normalised is not null
                then 'no_label'
                when classes.label is null and declaring.project is not null
                then 'undeclared_label'
            end as set_aside_as,
            sum(cleaned.n_uses) over (partition by cleaned.project, cleaned.spelling) as n_spelling_uses
        from cleaned
        left join
            classes
            on cleaned.project = classes.project
            and cleaned.normalised = classes.normalised
            and (not classes.is_exact or cleaned.spelling = classes.label)
        left join no_answers on cleaned.normalised = no_answers.normalised
        left join (select distinct project from declared) as declaring on cleaned.project = declaring.project
    )

select
    project,
    is_control,
    written,
    spelling,
    n_uses,
    set_aside_as,
    match_text,
    declared_label is not null as is_declared,
    case
        when set_aside_as is null then cast(dense_rank() over (order by project, match_text) as integer)
    end as label_key,
    coalesce(
        declared_label,
        first_value(spelling) over (partition by project, match_text order by n_spelling_uses desc, spelling)
    ) as label
from matched
