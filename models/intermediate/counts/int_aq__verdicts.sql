-- One row per task and round: its majority vote. `pattern` is equal for tasks with the same vote counts.
-- A task's work as submitted is round 0 if a review changed it, and else round 1. Only that is set against
-- experts.
with
    tallied as (
        select
            question_key,
            task_key,
            round,
            {{ annotation_quality.first_period('first_at') }} as period_key,
            min(first_at) as first_at,
            cast(sum(n_votes) as integer) as n_votes,
            max(n_votes) as n_verdict_votes,
            -- The highest and the lowest label among the leaders differ exactly when there is a tie.
            {{ annotation_quality.key_with_most('label_key', 'n_votes') }} as last_leader,
            {{ annotation_quality.lowest_key_with_most('label_key', 'n_votes') }} as first_leader,
            {{ annotation_quality.set_fingerprint(annotation_quality.packed('n_votes', 'label_key')) }}
            as pattern
        from {{ ref('int_aq__task_labels') }}
        group by question_key, task_key, round
    ),

    tie_breaks as (
        select
            tallied.task_key,
            tallied.round,
            {{ annotation_quality.min_by('leaders.label_key', annotation_quality.tie_order('tasks.task_id', 'greatest(tallied.round, 1)', 'labels.match_text')) }}
            as verdict_key
        from tallied
        inner join
            {{ ref('int_aq__task_labels') }} as leaders
            on tallied.task_key = leaders.task_key
            and tallied.round = leaders.round
            and tallied.n_verdict_votes = leaders.n_votes
        inner join {{ ref('stg_aq__tasks') }} as tasks on tallied.task_key = tasks.task_key
        inner join
            (
                select distinct label_key, match_text
                from {{ annotation_quality.answer_matches() }} as matches
            ) as labels
            on leaders.label_key = labels.label_key
        where tallied.first_leader != tallied.last_leader
        group by tallied.task_key, tallied.round
    )

select
    tallied.question_key,
    tallied.period_key,
    tallied.task_key,
    tallied.round,
    tallied.first_at,
    tallied.n_votes,
    tallied.n_verdict_votes,
    tallied.pattern,
    coalesce(tie_breaks.verdict_key, tallied.first_leader) as verdict_key,
    tie_breaks.verdict_key is not null as is_tie,
    tallied.round = coalesce(reviewed.round, 1) as is_as_submitted,
    case
        when experts.is_random and checks.is_random and tallied.round = coalesce(reviewed.round, 1)
        then experts.label_key
    end as audit_key
from tallied
left join tie_breaks on tallied.task_key = tie_breaks.task_key and tallied.round = tie_breaks.round
left join {{ ref('stg_aq__expert_labels') }} as experts on tallied.task_key = experts.task_key
left join {{ ref('stg_aq__audit_checks') }} as checks on tallied.question_key = checks.question_key
left join
    (select distinct task_key, round from {{ ref('stg_aq__prereview_votes') }}) as reviewed
    on tallied.task_key = reviewed.task_key
