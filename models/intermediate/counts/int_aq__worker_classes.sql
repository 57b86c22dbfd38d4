-- One row per scope, comparison, worker and class: one-vs-rest counts. The comparison `votes` only counts
-- their first-round votes, of any kind, under the class 0.
{% set aq = annotation_quality %}
with
    -- A task's only vote cannot disagree, and so has no verdict here.
    counted as (
        select
            verdicts.question_key,
            verdicts.period_key,
            votes.worker_key,
            votes.round,
            case when is_choice then votes.label_key end as label_key,
            case
                when is_choice and verdicts.n_votes > 1 and votes.round = 1 then verdicts.verdict_key
            end as verdict_key,
            case when is_choice then verdicts.audit_key end as audit_key,
            count(*) as n
        from {{ ref('stg_aq__votes') }} as votes
        inner join
            {{ ref('int_aq__verdicts') }} as verdicts
            on votes.task_key = verdicts.task_key
            and votes.round = verdicts.round
        where votes.round <= 1
        group by 1, 2, 3, 4, 5, 6, 7
    ),
    later as (
        select task_key, worker_key, {{ aq.key_with_most('label_key', 'round') }} as later_key
        from {{ ref('stg_aq__votes') }}
        where round > 1
        group by task_key, worker_key
    ),
    cells as (
        select
            question_key,
            period_key,
            'vote_vs_verdict' as comparison,
            worker_key,
            verdict_key as reference_key,
            label_key as assigned_key,
            n
        from counted
        where verdict_key is not null
        union all
        select question_key, period_key, 'vote_vs_expert', worker_key, audit_key, label_key, n
        from counted
        where audit_key is not null
        union all
        -- These are summed only at the end. With one more grouping, many classes outgrow DuckDB's memory
        -- limit.
        select question_key, period_key, 'votes', worker_key, 0, 0, n
        from counted
        where round = 1
        union all
        select question_key, period_key, 'vote_vs_control', worker_key, control_key, label_key, 1
        from {{ aq.control_answers() }} as answers
        where {{ aq.is_choice() }}
        union all
        select
            verdicts.question_key,
            verdicts.period_key,
            'vote_vs_own_vote',
            votes.worker_key,
            votes.label_key,
            later.later_key,
            1
        from {{ ref('stg_aq__votes') }} as votes
        inner join later on votes.task_key = later.task_key and votes.worker_key = later.worker_key
        inner join
            {{ ref('int_aq__verdicts') }} as verdicts
            on votes.task_key = verdicts.task_key
            and verdicts.round = 1
        where votes.round = 1
    ),
    scope_cells as {{ aq.in_scopes('cells') }}

    {{ aq.class_counts('scope_cells', 'scope_key, is_whole_project, comparison, worker_key') }}
