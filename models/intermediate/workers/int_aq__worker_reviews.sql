-- One row per scope and worker with reviewed work: how much of it was accepted. A question without one
-- approval has no rows, since nothing shows how much of its work was reviewed.
with
    reviewed as (
        select
            question_key,
            period_key,
            worker_key,
            page_key,
            count(*) as n,
            count(case when is_approved then 1 end) as n_approved
        from {{ ref('stg_aq__outcomes') }}
        where is_approved is not null and worker_key is not null and outcome != 'duplicate'
        group by question_key, period_key, worker_key, page_key
    ),

    summed as (
        select
            scope_key,
            is_whole_project,
            question_key,
            worker_key,
            cast(sum(n) as bigint) as n_reviewed,
            -- A page is accepted or rejected whole, so it is one observation.
            cast(
                sum(case when page_key is null then n else 1 end) as {{ annotation_quality.double() }}
            ) as n_decisions,
            {{ annotation_quality.ratio('sum(n_approved)', 'sum(n)') }} as acceptance_rate,
            sum(sum(n_approved)) over (partition by question_key) > 0 as has_approvals,
            sum(sum(n - n_approved)) over (partition by question_key) > 0 as has_rejections,
            {{ annotation_quality.confidence_z() }} as z
        from {{ annotation_quality.in_scopes('reviewed') }} as scoped
        group by scope_key, is_whole_project, question_key, worker_key
    )

select
    *,
    greatest(0, {{ annotation_quality.wilson('acceptance_rate', 'n_decisions', '-z') }}) as ci_low,
    least(1, {{ annotation_quality.wilson('acceptance_rate', 'n_decisions', 'z') }}) as ci_high
from summed
where has_approvals
