-- One row per question and distinct answer as it is written, so that each is read only once. The rows of
-- aq_labels follow, whose project or question may be NULL for all.
{% set aq = annotation_quality %}
{% set nothing = aq.as_string('null') %}
with
    written as (
        select
            'answer' as source,
            project,
            question,
            label,
            control_label,
            {{ nothing }} as position,
            layout,
            giver,
            count(*) - count(set_aside_as) as n_usable,
            count(case when is_round_overruled then 1 end) as n_round_overruled,
            count(unknown_status) as n_unknown_status,
            min(fault) as fault,
            min(doubt) as doubt,
            min(unknown_status) as unknown_status
        from (select *, {{ aq.giver() }} as giver from {{ aq.rows() }}) as given
        group by project, question, label, control_label, layout, giver
        union all
        select
            'expert',
            project,
            question,
            label,
            '',
            {{ nothing }},
            '',
            'expert',
            count(*),
            0,
            0,
            {{ ([nothing] * 3) | join(', ') }}
        from {{ ref('stg_aq__expert_rows') }}
        where project is not null
        group by project, question, label
        union all
        select 'declared', project, question, label, '', position, '', '', 0, 0, 0, null, null, null
        from
            ({{ aq.optional_input('aq_labels', ['label'], ['project', 'question', 'position']) }}) as declared
        where label is not null
    )
select {{ aq.row_key() }} as spelling_key, source != 'declared' as is_given, *
from written
