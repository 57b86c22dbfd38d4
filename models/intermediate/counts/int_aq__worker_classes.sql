-- One row per scope, comparison, worker and class: one-vs-rest counts.
with
    repeated as (
        select votes.task_key, votes.worker_key, votes.label_key, later.later_key
        from {{ ref('stg_aq__votes') }} as votes
        inner join
            (
                select
                    task_key,
                    worker_key,
                    {{ annotation_quality.key_with_most('label_key', 'round') }} as later_key
                from {{ ref('stg_aq__votes') }}
                where round > 1
                group by task_key, worker_key
            ) as later
            on votes.task_key = later.task_key
            and votes.worker_key = later.worker_key
        where votes.round = 1
    ),

    cells as (
        select
            period_key,
            'vote_vs_verdict' as comparison,
            worker_key,
            verdict_key as reference_key,
            label_key as assigned_key,
            n
        from {{ ref('int_aq__worker_votes') }}
        where verdict_key is not null
        union all
        select period_key, 'vote_vs_expert', worker_key, audit_key, label_key, n
        from {{ ref('int_aq__worker_votes') }}
        where audit_key is not null
        union all
        select period_key, 'vote_vs_control', worker_key, control_key, label_key, 1
        from {{ ref('stg_aq__control_answers') }}
        where {{ annotation_quality.is_choice() }}
        union all
        select
            verdicts.period_key,
            'vote_vs_own_vote',
            repeated.worker_key,
            repeated.label_key,
            repeated.later_key,
            1
        from repeated
        inner join
            {{ ref('int_aq__verdicts') }} as verdicts
            on repeated.task_key = verdicts.task_key
            and verdicts.round = 1
    ),

    scope_cells as (
        select scope_key, comparison, worker_key, reference_key, assigned_key, n
        from {{ annotation_quality.in_scopes('cells') }} as scoped
    )

    {{ annotation_quality.class_scores('scope_cells', 'scope_key, comparison, worker_key') }}
