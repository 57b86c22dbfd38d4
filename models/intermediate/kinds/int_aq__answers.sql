-- One row per control answer, per vote of a kind that SQL does not score, and per two experts on an audited
-- task, with all that is known of its task. Of two experts, one is the answer and the other the truth.
{% set aq = annotation_quality %}
{% set slices, has_graded = aq.slice_scopes('answers'), aq.uses_kinds('is_choice', false) %}
with
    checks as (select * from {{ aq.expert_checks() }} as checks where is_random and label_key is not null),
    expert_pairs as (
        select
            one.task_key,
            one.label_key,
            other.label_key as truth_key,
            count(*) over (partition by one.task_key) as n_pairs
        from checks as one
        inner join checks as other on one.task_key = other.task_key and one.expert_id < other.expert_id
    ),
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
            controls.control_key as truth_key,
            cast(1 as {{ aq.double() }}) as weight,
            false as is_later,
            false as is_expert_pair
        from {{ aq.control_answers() }} as controls
        inner join {{ ref('int_aq__control_health') }} as health on controls.task_key = health.task_key
        union all
        select
            question_key,
            task_key,
            1,
            period_key,
            slice_key,
            0,
            label_key,
            false,
            true,
            false,
            true,
            truth_key,
            weight / n_pairs,
            false,
            true
        from expert_pairs
        inner join (select * from {{ ref('int_aq__verdicts') }} where is_audited) as verdicts using (task_key)
        inner join
            (
                select task_key, min(slice_key) as slice_key
                from {{ ref('stg_aq__votes') }}
                where task_key in (select task_key from expert_pairs)
                group by task_key
            ) as placed using (task_key)
        {% if has_graded %}
            union all
            select
                votes.question_key,
                votes.task_key,
                votes.round,
                verdicts.period_key,
                slice_key,
                votes.worker_key,
                label_key,
                is_as_submitted,
                is_audited,
                false,
                known_key is not null,
                coalesce(known_key, audit_key),
                coalesce(weight, 1),
                later.task_key is not null,
                false
            from {{ ref('stg_aq__votes') }} as votes
            inner join
                {{ ref('int_aq__verdicts') }} as verdicts
                on votes.task_key = verdicts.task_key
                and votes.round = verdicts.round
            left join
                (select task_key, worker_key from {{ aq.ordered_votes() }} as ordered where is_later) as later
                on votes.task_key = later.task_key
                and votes.worker_key = later.worker_key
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
    ),
    {% set trials = range(aq.limits().max_tried_clusters + 1) %}
    bundles as (
        select
            task_key
            {% for trial in trials %}
                , min(case when trial = {{ trial }} then bundle end) as bundle_{{ trial }}
            {% endfor %}
        from {{ ref('stg_aq__clusters') }}
        where task_key in (select task_key from answers)
        group by task_key
    )
select
    answers.*,
    {{ slices.columns }} questions.kind,
    tasks.draw,
    {% for trial in trials %}
        cast(coalesce(bundle_{{ trial }}, -1) as smallint) as bundle_{{ trial }},
    {% endfor %}
    is_audited
    and {{ aq.ratio('tasks.draw', 16 ** 10) }}
    < {{ aq.ratio(aq.limits().calibration_max_tasks, 'audits.n_audited') }} as is_sampled,
    given.position as rating,
    truth.position as true_rating,
    case when given.position is null then given.match_text end as text,
    case when truth.position is null then truth.match_text end as true_text
from answers {{ slices.joins }}
inner join tasks on answers.task_key = tasks.task_key
left join bundles on answers.task_key = bundles.task_key
inner join {{ aq.questions() }} as questions on answers.question_key = questions.question_key
left join {{ aq.part('stg_aq__problems', 'audits') }} as audits on answers.question_key = audits.question_key
inner join {{ ref('int_aq__labels') }} as given on answers.label_key = given.label_key
left join {{ ref('int_aq__labels') }} as truth on answers.truth_key = truth.label_key
