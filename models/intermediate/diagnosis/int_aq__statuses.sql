-- One row per scope: the worst status of the gates that decide, and the evidence that it rests on.
{% set limits = annotation_quality.limits() %}

with
    blocked as (
        select
            questions.question_key,
            {{ annotation_quality.joined('problems.code', ', ', 'problems.code') }} as blocking_codes
        from {{ ref('stg_aq__problems') }} as problems
        inner join
            {{ ref('stg_aq__questions') }} as questions
            on problems.project = questions.project
            and coalesce(problems.question, questions.question) = questions.question
        where problems.blocks_pass
        group by questions.question_key
    ),

    gates as (
        select
            scope_key,
            not {{ annotation_quality.any_true() }} (status != 'pass') as all_pass,
            {{ annotation_quality.any_true() }} (status = 'fail') as any_fails,
            {{ annotation_quality.any_true() }} (
                status = 'fail' and not is_stand_in
            ) as fails_beyond_agreement,
            {{ annotation_quality.any_true() }} (
                gate in {{ annotation_quality.names_with_role('audit') }}
            ) as has_audit_gate,
            {{ annotation_quality.any_true() }} (
                gate in {{ annotation_quality.names_with_role('audit') }} and is_built_in
            ) as has_built_in_audit_gate,
            {{ annotation_quality.any_true() }} (
                gate in {{ annotation_quality.names_with_role('audit') }} and status != 'inconclusive'
            ) as is_audit_conclusive,
            {{ annotation_quality.any_true() }} (
                gate in {{ annotation_quality.names_with_role('controls') }} and status != 'inconclusive'
            ) as are_controls_conclusive
        from {{ ref('int_aq__gates') }}
        where is_decisive
        group by scope_key
    )

select
    figures.scope_key,
    blocked.blocking_codes,
    case
        when fails_beyond_agreement
        then 'fail'
        when any_fails and not (has_audit_gate and n_audited >= {{ limits.outranking_audit_tasks }})
        then 'fail'
        when
            all_pass and blocked.blocking_codes is null and not (is_like_constant and has_built_in_audit_gate)
        then 'pass'
        else 'inconclusive'
    end as status,
    case
        when
            n_audited >= {{ limits.evidence_min_audited }}
            or is_audit_conclusive
            or (n_answers = 0 and n_judged >= {{ limits.evidence_min_audited }})
        then 'experts'
        when n_controlled >= {{ limits.evidence_min_controls }} or are_controls_conclusive
        then 'controls'
        else 'agreement'
    end as evidence
from {{ ref('int_aq__scope_figures') }} as figures
left join gates on figures.scope_key = gates.scope_key
left join blocked on figures.question_key = blocked.question_key
