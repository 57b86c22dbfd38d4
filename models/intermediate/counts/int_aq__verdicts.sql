-- One row per task and round: its majority vote. `pattern` is equal for tasks with the same vote counts.
-- A task's work as submitted is round 0 if a review changed it, and else round 1. Only that is set against
-- experts.
{% set aq = annotation_quality %}
with
    tallied as (
        select
            question_key,
            task_key,
            round,
            {{ aq.first_period('first_at') }} as period_key,
            min(first_at) as first_at,
            cast(sum(n_votes) as integer) as n_votes,
            max(n_votes) as n_verdict_votes,
            -- The highest and the lowest label among the leaders differ exactly when there is a tie.
            {{ aq.key_with_most('label_key', 'n_votes') }} as last_leader,
            {{ aq.lowest_key_with_most('label_key', 'n_votes') }} as first_leader,
            {{ aq.set_fingerprint(aq.packed('n_votes', 'label_key')) }} as pattern
        from {{ ref('int_aq__task_labels') }}
        group by question_key, task_key, round
    ),

    tie_breaks as (
        select
            tallied.task_key,
            tallied.round,
            {{ aq.min_by('leaders.label_key', aq.tie_order('tasks.task_id', 'greatest(tallied.round, 1)', 'labels.match_text')) }}
            as verdict_key
        from tallied
        inner join
            {{ ref('int_aq__task_labels') }} as leaders
            on tallied.task_key = leaders.task_key
            and tallied.round = leaders.round
            and tallied.n_verdict_votes = leaders.n_votes
        inner join {{ ref('stg_aq__tasks') }} as tasks on tallied.task_key = tasks.task_key
        inner join {{ aq.keyed_labels() }} as labels on leaders.label_key = labels.label_key
        where tallied.first_leader != tallied.last_leader
        group by tallied.task_key, tallied.round
    ),
    -- The audit that the fit is calibrated on is drawn by hash, so that it is the same on every engine.
    audited as (
        select
            experts.task_key,
            coalesce(weights.weight, 1) as weight,
            row_number() over (partition by questions.question_key order by md5(tasks.task_id)) as place
        from {{ ref('stg_aq__expert_labels') }} as experts
        inner join {{ ref('stg_aq__tasks') }} as tasks on experts.task_key = tasks.task_key
        inner join
            {{ aq.questions() }} as questions
            on tasks.project = questions.project
            and tasks.question = questions.question
        inner join
            {{ aq.part('stg_aq__problems', 'audits') }} as audits
            on questions.question_key = audits.question_key
        left join
            {{ aq.part('stg_aq__problems', 'weights') }} as weights on experts.task_key = weights.task_key
        where
            experts.is_random
            and audits.is_random
            and experts.audit_key is not null
            and experts.task_key in (select task_key from {{ ref('int_aq__task_labels') }} where round <= 1)
    )

    {% set is_as_submitted = 'tallied.round = coalesce(reviewed.round, 1)' %}
select
    tallied.question_key,
    questions.kind,
    questions.is_choice,
    tallied.period_key,
    tallied.task_key,
    tallied.round,
    tallied.first_at,
    tallied.n_votes,
    tallied.n_verdict_votes,
    tallied.pattern,
    coalesce(tie_breaks.verdict_key, tallied.first_leader) as verdict_key,
    tie_breaks.verdict_key is not null as is_tie,
    experts.label_key as expert_key,
    -- A suspect control is no truth.
    coalesce(experts.label_key, controls.control_key) as known_key,
    {{ is_as_submitted }} as is_as_submitted,
    {{ is_as_submitted }} and audited.task_key is not null as is_audited,
    case when {{ is_as_submitted }} and audited.task_key is not null then experts.audit_key end as audit_key,
    -- How much of the work an audited task stands for, against the mean.
    case when {{ is_as_submitted }} then audited.weight end as weight,
    {{ is_as_submitted }}
    and coalesce(audited.place <= {{ aq.limits().calibration_max_tasks }}, false) as is_sampled
from tallied
inner join {{ aq.questions() }} as questions on tallied.question_key = questions.question_key
left join tie_breaks on tallied.task_key = tie_breaks.task_key and tallied.round = tie_breaks.round
left join {{ ref('stg_aq__expert_labels') }} as experts on tallied.task_key = experts.task_key
left join audited on tallied.task_key = audited.task_key
left join
    {{ ref('int_aq__control_health') }} as controls
    on tallied.task_key = controls.task_key
    and not controls.is_suspect
left join
    (select distinct task_key, round from {{ ref('int_aq__task_labels') }} where round = 0) as reviewed
    on tallied.task_key = reviewed.task_key
