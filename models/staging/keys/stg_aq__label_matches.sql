-- One row per question and text given as a label, and the class that it stands for. A control label has a
-- row for each of its lines, a multi-select answer one for each option, and spans one for each of their
-- labels. `label_key` is NULL for a text that means no answer, and for one that the question does not
-- allow.
with
    declared as (
        select project, question, label, normalised, min(position) as position
        from {{ ref('stg_aq__declared_labels') }}
        group by project, question, label, normalised
    ),

    given as (
        select *
        from {{ annotation_quality.written_answers() }} as answers
        {% if annotation_quality.uses_kind('spans') %}
            where {{ annotation_quality.kind_of('question') }} != 'spans'
            union all
            select
                project, question, false, written_label, case when span_start is null then 0 else n_uses end
            from {{ ref('stg_aq__span_parts') }}
            where written_label is not null
        {% endif %}
    ),

    texts as (
        select
            project,
            question,
            is_control,
            written,
            {{ annotation_quality.kind_of('question') }} as kind,
            sum(n_uses) as n_uses
        from given
        group by project, question, is_control, written
    ),

    lists as (
        select
            *,
            {% if annotation_quality.uses_kind('multi_select') %}
                case
                    when kind = 'multi_select'
                    then
                        {{ annotation_quality.option_lines('written', annotation_quality.per_question('question', 'separator', '|')) }}
                    else written
                end
            {% else %} written
            {% endif %} as listed
        from texts
        where is_control or kind = 'multi_select'
    ),

    split as (
        select project, question, kind, is_control, written, written as part, n_uses
        from texts
        where not is_control and kind != 'multi_select'
        union all
        select
            project,
            question,
            kind,
            is_control,
            written,
            {{ annotation_quality.as_string('parts.value') }},
            n_uses
        from lists {{ annotation_quality.joined_to_lines('listed') }}
        union all
        select project, question, {{ annotation_quality.kind_of('question') }}, false, label, label, 0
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
                select project, question, kind, is_control, written, part, sum(n_uses) as n_uses
                from split
                group by project, question, kind, is_control, written, part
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
    classes as (
        select *, count(*) over (partition by project, question, normalised) > 1 as is_exact from declared
    ),

    matched as (
        select
            cleaned.*,
            classes.label as declared_label,
            coalesce(
                classes.position,
                case when kind = 'rating' then {{ annotation_quality.as_number('cleaned.normalised') }} end
            ) as position,
            case when classes.is_exact then cleaned.spelling else cleaned.normalised end as match_text,
            no_answers.normalised is not null as is_no_answer,
            classes.label is null
            and declaring.project is not null
            and not (
                cleaned.normalised = '(none)'
                and (
                    kind in ('multi_select', 'spans')
                    or {{ annotation_quality.per_question('cleaned.question', 'blank', 'missing') }}
                    = 'answer'
                )
            ) as is_undeclared,
            sum(cleaned.n_uses) over (
                partition by cleaned.project, cleaned.question, cleaned.spelling
            ) as n_spelling_uses
        from cleaned
        left join
            classes
            on cleaned.project = classes.project
            and cleaned.question = classes.question
            and cleaned.normalised = classes.normalised
            and (not classes.is_exact or cleaned.spelling = classes.label)
        left join no_answers on cleaned.normalised = no_answers.normalised
        left join
            (select distinct project, question from declared) as declaring
            on cleaned.project = declaring.project
            and cleaned.question = declaring.question
    ),

    judged as (
        select
            *,
            case
                when is_no_answer
                then 'no_label'
                when {{ annotation_quality.is_pairwise('question') }}
                then case when match_text not in ('left', 'right', 'tie') then 'undeclared_label' end
                when is_undeclared or (kind = 'rating' and position is null)
                then 'undeclared_label'
                when
                    position < cast(
                        {{ annotation_quality.per_question('question', 'min') }}
                        as {{ annotation_quality.double() }}
                    )
                    or position > cast(
                        {{ annotation_quality.per_question('question', 'max') }}
                        as {{ annotation_quality.double() }}
                    )
                then 'undeclared_label'
            end as set_aside_as
        from matched
    )

select
    project,
    question,
    kind,
    is_control,
    written,
    spelling,
    n_uses,
    set_aside_as,
    match_text,
    position,
    declared_label is not null as is_declared,
    case
        when set_aside_as is null and not (kind in ('multi_select', 'spans') and match_text = '(none)')
        then cast(dense_rank() over (order by project, question, match_text) as integer)
    end as label_key,
    coalesce(
        declared_label,
        first_value(spelling) over (
            partition by project, question, match_text order by n_spelling_uses desc, spelling
        )
    ) as label
from judged
