-- One row per queue and task to send out. Samples are drawn by hash, so every build agrees, and so do a
-- form's questions. A task stands once, under the question that needs it most.
{% set aq = annotation_quality %}
{% set limits = aq.limits() %}
{% set days = aq.setting('aq_reannotation_days') %}
with
    -- Each queue reads its own digits, so that the samples are independent.
    tasks as (
        select
            task_key,
            question_key,
            period_key,
            batch_key,
            verdict_key,
            n_votes,
            n_verdict_votes,
            first_at,
            -- The answers of other kinds are too many to draw from each.
            case when is_choice then verdict_key end as class_key
            {% for draw in ['audit_draw', 'reannotation_draw', 'spot_draw'] %}
                ,
                {{ aq.draw('digest', loop.index0) }} / cast({{ 16 ** 10 }} as {{ aq.double() }}) as {{ draw }}
            {% endfor %}
        from
            (
                select
                    verdicts.*,
                    {{ aq.batch_key() }} as batch_key,
                    md5(ids.project || '|' || ids.task_id) as digest
                from {{ ref('int_aq__verdicts') }} as verdicts
                inner join {{ ref('stg_aq__tasks') }} as ids on verdicts.task_key = ids.task_key
                where verdicts.round = 1
            ) as hashed
    ),
    unaudited as {{ aq.part('stg_aq__problems', 'unaudited_parts') }},
    drawn_votes as (
        select
            tasks.question_key,
            tasks.task_key,
            tasks.period_key,
            {{ aq.day_key('first_at') }} as day_key,
            batch_key,
            worker_key,
            slice_key
        from tasks
        inner join {{ ref('stg_aq__votes') }} as votes on tasks.task_key = votes.task_key and votes.round = 1
        inner join
            (select distinct question_key, rate from unaudited) as rates
            on tasks.question_key = rates.question_key
        where audit_draw < rate
    ),
    -- A part of the work that the audit has not reached gets enough tasks to cover it.
    covering as (
        select placed.task_key, min(title || ' "' || name || '"') as named_part
        from {{ aq.in_parts('drawn_votes') }} as placed
        inner join unaudited using (question_key, factor, level)
        group by placed.task_key
    ),
    spot_checks as (
        select *, row_number() over (partition by question_key, class_key order by spot_draw) as place
        from tasks
    ),

    candidates as (
        select
            tasks.*,
            row_number() over (
                partition by tasks.question_key, tasks.class_key order by spot_draw - n_votes
            ) as place
        from tasks
        left join {{ ref('stg_aq__expert_labels') }} as experts on tasks.task_key = experts.task_key
        where
            not exists (
                select 1
                from {{ ref('int_aq__control_health') }} as controls
                where tasks.task_key = controls.task_key
            )
            and n_votes >= {{ limits.candidate_min_votes }}
            and n_verdict_votes = n_votes
            and (experts.task_key is null or experts.label_key = tasks.verdict_key)
    ),

    doubts as (
        select task_key, doubt, best_key, value as best_value, best_label
        from {{ aq.part('int_aq__fit', 'tasks') }} as fitted
    ),
    -- A worker who cannot be judged yet gets a random draw of their unchecked tasks. `place` lets the
    -- workers take turns.
    unreviewed as (
        select
            answers.task_key,
            answers.worker_key,
            n_to_review,
            row_number() over (
                partition by answers.worker_key order by md5(ids.task_id || '|review')
            ) as place
        from {{ ref('stg_aq__outcomes') }} as answers
        inner join
            {{ aq.part('int_aq__workers', 'actions') }} as workers
            on answers.worker_key = workers.worker_key
            and workers.n_to_review > 0
        inner join {{ ref('stg_aq__tasks') }} as ids on answers.task_key = ids.task_key
        left join {{ ref('stg_aq__expert_labels') }} as experts on answers.task_key = experts.task_key
        where
            answers.outcome = 'vote'
            and answers.round = 1
            and experts.task_key is null
            and not coalesce(answers.is_approved and is_approval_telling, false)
    ),
    doubted as (
        select
            best.*,
            tasks.question_key,
            tasks.verdict_key,
            row_number() over (
                partition by tasks.question_key order by {{ aq.rounded('best.doubt') }} desc, tasks.spot_draw
            ) as place
        from doubts as best
        inner join tasks on best.task_key = tasks.task_key
        where best.doubt is not null
    ),

    queued as (
        select
            'expert_audit' as queue,
            tasks.task_key,
            verdict_key,
            audit_draw - case when named_part is null then 0 else 1 end as priority,
            'random' as sampling,
            coalesce(
                'drawn at random from ' || named_part || ', which has no audit',
                'drawn at random for an expert to label'
            ) as reason,
            cast(null as integer) as worker_key
        from tasks
        left join covering on tasks.task_key = covering.task_key
        where
            (audit_draw < {{ aq.setting('aq_audit_rate') }} or named_part is not null)
            and not exists (
                select 1
                from {{ ref('int_aq__verdicts') }} as audited
                where audited.task_key = tasks.task_key and audited.is_audited
            )
        union all
        select
            'reannotation',
            tasks.task_key,
            verdict_key,
            reannotation_draw,
            'random',
            'drawn at random, and first labelled {{ days }} or more days ago',
            null
        from tasks
        where
            not exists (
                select 1
                from {{ ref('int_aq__verdicts') }} as redone
                where tasks.task_key = redone.task_key and redone.round > 1
            )
            and reannotation_draw < {{ aq.setting('aq_reannotation_rate') }}
            and cast(first_at as date) <= cast('{{ aq.setting("aq_as_of") }}' as date) - {{ days }}
        union all
        select
            'spot_check',
            task_key,
            verdict_key,
            place + spot_draw,
            'targeted',
            'one of a few tasks with this verdict, to read yourself',
            null
        from spot_checks
        where place <= {{ limits.spot_checks_per_class }}
        union all
        select
            'control_candidate',
            task_key,
            verdict_key,
            place + spot_draw,
            'targeted',
            'all ' || n_votes || ' votes agree; such tasks run easy',
            null
        from candidates
        where place <= {{ limits.candidates_per_class }}
        union all
        select
            'relabel',
            task_key,
            verdict_key,
            place,
            'targeted',
            case
                when doubted.best_value is null
                then
                    'the best label, "'
                    || coalesce(best.label, doubted.best_label)
                    || '", is wrong with a chance of '
                    || {{ aq.percent('doubted.doubt') }}
                    || '%'
                else
                    'the best value, '
                    || {{ aq.figure('doubted.best_value') }}
                    || ', has a standard error of '
                    || {{ aq.figure('doubted.doubt') }}
            end,
            null
        from doubted
        left join {{ ref('int_aq__labels') }} as best on doubted.best_key = best.label_key
        inner join
            {{ ref('int_aq__scopes') }} as scopes
            on doubted.question_key = scopes.question_key
            and scopes.is_whole_project
        where place <= scopes.n_tasks * {{ aq.setting('aq_relabel_budget') }} + 1e-6
        union all
        select
            'worker_review',
            task_key,
            verdict_key,
            place + spot_draw,
            'targeted',
            'too few answers of this worker have been checked',
            worker_key
        from
            (
                select task_key, min(worker_key) as worker_key, min(place) as place
                from unreviewed
                where place <= n_to_review
                group by task_key
            ) as wanted
        inner join tasks using (task_key)
    ),

    named as (
        select
            queued.*,
            ids.project,
            ids.question,
            ids.task_id,
            ids.left_item,
            ids.right_item,
            row_number() over (
                partition by ids.project, ids.task_id, queue order by priority, ids.question
            ) as turn
        from queued
        inner join {{ ref('stg_aq__tasks') }} as ids on queued.task_key = ids.task_key
    ),

    merged as (
        select
            project,
            task_id,
            queue,
            {{ aq.joined('question', '|', 'question') }} as questions,
            count(*) as n_questions
        from named
        group by project, task_id, queue
    ),

    ranked as (
        select
            named.*,
            merged.questions,
            cast(
                row_number() over (
                    partition by named.project, named.queue order by priority, n_questions desc, named.task_id
                ) as integer
            ) as rank
        from named
        inner join
            merged
            on named.project = merged.project
            and named.task_id = merged.task_id
            and named.queue = merged.queue
        where turn = 1
    )

select
    ranked.project,
    question,
    task_id,
    queue,
    task_key,
    rank,
    verdict_key,
    reason,
    sampling,
    worker_key,
    questions,
    left_item,
    right_item
from ranked
-- A task is sent out whole, so the questions share one budget.
inner join
    (select project, max(n_tasks) as n_tasks from {{ ref('int_aq__scopes') }} group by project) as sizes
    on ranked.project = sizes.project
where queue != 'relabel' or rank <= sizes.n_tasks * {{ aq.setting('aq_relabel_budget') }} + 1e-6
{% if aq.uses_kind('pairwise') %}
    union all
    select
        project,
        question,
        task_id,
        'comparison',
        task_key,
        rank,
        verdict_key,
        reason,
        'targeted',
        null,
        question,
        left_item,
        right_item
    from {{ ref('int_aq__open_pairs') }}
{% endif %}
