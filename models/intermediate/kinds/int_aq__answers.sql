-- One row per control answer, and per vote of a kind that SQL does not score, with all that is known of its
-- task.
{% set aq = annotation_quality %}
{% set slices, has_graded = aq.slice_scopes('answers'), aq.uses_kinds('is_choice', false) %}
with
    answers as (
        select
            controls.question_key,
            controls.task_key,
            1 as round,
            period_key,
            slice_key,
            worker_key,
            label_key,
            false as is_as_submitted,
            false as is_audited,
            true as is_control,
            not health.is_suspect as is_known,
            controls.control_key as truth_key
        from {{ aq.control_answers() }} as controls
        inner join {{ ref('int_aq__control_health') }} as health on controls.task_key = health.task_key
        {% if has_graded %}
            union all
            select
                votes.question_key,
                votes.task_key,
                votes.round,
                verdicts.period_key,
                slice_key,
                worker_key,
                label_key,
                is_as_submitted,
                is_audited,
                false,
                known_key is not null,
                known_key
            from {{ ref('stg_aq__votes') }} as votes
            inner join
                {{ ref('int_aq__verdicts') }} as verdicts
                on votes.task_key = verdicts.task_key
                and votes.round = verdicts.round
            where not is_choice
        {% endif %}
    ),
    tasks as (
        select task_key, {{ aq.draw('digest') }} as draw
        from
            (
                select task_key, md5(task_id) as digest
                from {{ ref('stg_aq__tasks') }}
                where task_key in (select task_key from answers)
            ) as hashed
    )
select
    answers.*,
    {{ slices.columns }} questions.kind,
    tasks.draw,
    is_audited
    and {{ aq.ratio('tasks.draw', 16 ** 10) }}
    < {{ aq.ratio(aq.limits().calibration_max_tasks, 'audits.n_audited') }} as is_sampled,
    given.position as rating,
    truth.position as true_rating,
    case when given.position is null then given.match_text end as text,
    case when truth.position is null then truth.match_text end as true_text
from answers {{ slices.joins }}
inner join tasks on answers.task_key = tasks.task_key
inner join {{ aq.questions() }} as questions on answers.question_key = questions.question_key
left join {{ aq.part('stg_aq__problems', 'audits') }} as audits on answers.question_key = audits.question_key
inner join {{ ref('int_aq__labels') }} as given on answers.label_key = given.label_key
left join {{ ref('int_aq__labels') }} as truth on answers.truth_key = truth.label_key
