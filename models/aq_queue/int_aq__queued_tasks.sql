-- One row per queue and task to send out. Samples are drawn by hash, so every build agrees, and so do a
-- form's questions. A task stands once, under the question that needs it most.
{% set aq = annotation_quality %}
{% set limits = aq.limits() %}
{% set days, rate = aq.setting('aq_reannotation_days'), aq.setting('aq_audit_rate') %}
with
    audited as (select task_key from {{ ref('int_aq__verdicts') }} where is_audited),
    -- Each queue reads its own digits, so that the samples are independent.
    tasks as (
        select
            hashed.*,
            -- The answers of other kinds are too many to draw from each.
            case when is_choice then verdict_key end as class_key
            {% for draw in ['audit_draw', 'reannotation_draw', 'spot_draw'] %}
                ,
                {{ aq.draw('digest', loop.index0) }} / cast({{ 16 ** 10 }} as {{ aq.double() }}) as {{ draw }}
            {% endfor %}
        from
            (
                select
                    {{ aq.columns('verdicts', 'task_key question_key period_key verdict_key is_choice') }},
                    {{ aq.columns('verdicts', 'n_votes n_verdict_votes first_at') }},
                    audited.task_key is not null as is_audited,
                    {{ aq.batch_key() }} as batch_key,
                    md5(ids.project || '|' || ids.task_id) as digest
                from {{ ref('int_aq__verdicts') }} as verdicts
                inner join {{ ref('stg_aq__tasks') }} as ids on verdicts.task_key = ids.task_key
                left join audited on verdicts.task_key = audited.task_key
                where verdicts.round = 1
            ) as hashed
    ),
    unaudited as {{ aq.part('stg_aq__problems', 'unaudited_parts') }},
    wanted as {{ aq.part('int_aq__gates', 'checks') }},
    drawn_votes as (
        select
            {{ aq.columns('tasks', 'question_key task_key period_key batch_key audit_draw is_audited') }},
            {{ aq.columns('votes', 'worker_key slice_key is_approved is_picked') }},
            {{ aq.day_key('first_at') }} as day_key
        from tasks
        inner join {{ ref('stg_aq__outcomes') }} as votes on tasks.task_key = votes.task_key
        inner join {{ aq.part('int_aq__gates', 'rates') }} as rates on tasks.question_key = rates.question_key
        where audit_draw < rate and votes.round = 1 and outcome = 'vote'
    ),
    -- A part of the work that the audit has not reached comes first.
    covering as (
        select placed.task_key, min(title || ' "' || name || '"') as named_part
        from {{ aq.in_parts('drawn_votes') }} as placed
        inner join unaudited using (question_key, factor, level)
        where audit_draw < rate
        group by placed.task_key
    ),
    unchecked as (
        select
            task_key,
            min(reason) as reason,
            row_number() over (partition by scope_key order by min(named_part) is null, min(audit_draw))
            <= min(n_to_check) as is_drawn
        from {{ aq.in_all_scopes('drawn_votes', is_per_task=false) }} as scoped
        inner join wanted using (scope_key)
        left join covering using (task_key)
        where is_of_reviews or not is_audited
        group by scope_key, task_key, is_of_reviews
        having not is_of_reviews or count(case when not is_picked then is_approved end) = 0
    ),
    drawn as (select task_key, min(reason) as reason from unchecked where is_drawn group by task_key),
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
            {{ aq.columns('best', 'task_key doubt best_key value best_label') }},
            tasks.question_key,
            row_number() over (
                partition by tasks.question_key order by {{ aq.rounded('best.doubt') }} desc, tasks.spot_draw
            ) as place
        from {{ aq.part('int_aq__fit', 'tasks') }} as best
        inner join tasks on best.task_key = tasks.task_key
        where best.doubt is not null
    ),

    {% set best_label, percent = 'coalesce(best.label, doubted.best_label)', aq.percent('doubted.doubt') %}
    {% set value, error = aq.figure('doubted.value'), aq.figure('doubted.doubt') %}
    queued as (
        select
            'expert_audit' as queue,
            task_key,
            audit_draw - case when named_part is null then 0 else 1 end as priority,
            coalesce('drawn at random from ' || named_part || ', which has no audit', reason) as reason,
            cast(null as integer) as worker_key
        from tasks
        left join covering using (task_key)
        {% if rate is none %} inner join drawn using (task_key)
        {% else %}
            cross join (select 'drawn at random for an expert to label' as reason) as drawn
            where (audit_draw < {{ rate }} or named_part is not null) and not is_audited
        {% endif %}
        union all
        select
            'reannotation',
            task_key,
            reannotation_draw,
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
        select 'spot_check', task_key, turn, 'one of a few tasks with this verdict, to read yourself', null
        from (select *, place + spot_draw as turn from spot_checks) as placed
        where place <= {{ limits.spot_checks_per_class }}
        union all
        select
            'control_candidate',
            task_key,
            turn,
            'all ' || n_votes || ' votes agree; such tasks run easy',
            null
        from (select *, place + spot_draw as turn from candidates) as placed
        where place <= {{ limits.candidates_per_class }}
        union all
        select
            'relabel',
            task_key,
            place,
            case
                when doubted.value is null
                then
                    'the best label'
                    || case when {{ best_label }} like '[%' then '' else ', "' || {{ best_label }} || '",' end
                    || ' is wrong with a chance of '
                    || {{ percent }}
                    || '%'
                else 'the best value, ' || {{ value }} || ', has a standard error of ' || {{ error }}
            end,
            null
        from doubted
        left join {{ ref('int_aq__labels') }} as best on doubted.best_key = best.label_key
        inner join {{ ref('int_aq__scopes') }} as scopes on doubted.question_key = scopes.scope_key
        where place <= scopes.n_tasks * {{ aq.setting('aq_relabel_budget') }} + 1e-6
        union all
        select
            'worker_review',
            task_key,
            min(place) + spot_draw,
            'too few answers of this worker have been checked',
            min(worker_key)
        from unreviewed
        inner join tasks using (task_key)
        where place <= n_to_review
        group by task_key, spot_draw
    ),

    named as (
        select
            queued.*,
            {{ aq.columns('ids', 'project question task_id left_item right_item') }},
            verdict_key,
            row_number() over (partition by project, task_id, queue order by priority, question) as turn
        from queued
        inner join {{ ref('stg_aq__tasks') }} as ids on queued.task_key = ids.task_key
        inner join tasks on queued.task_key = tasks.task_key
    ),

    merged as (
        select
            project, task_id, queue, {{ aq.joined('question', '|', 'question') }} as questions, count(*) as n
        from named
        group by project, task_id, queue
    ),

    ranked as (
        select *, row_number() over (partition by project, queue order by priority, n desc, task_id) as rank
        from named
        inner join merged using (project, task_id, queue)
        where turn = 1
    )

    {% set shared = 'question, task_id, task_key, cast(rank as integer) as rank, verdict_key, reason, left_item, right_item' %}
select
    ranked.project,
    {{ shared }},
    queue,
    case when queue in ('expert_audit', 'reannotation') then 'random' else 'targeted' end as sampling,
    worker_key,
    questions
from ranked
-- A task is sent out whole, so the questions share one budget.
inner join
    (select project, max(n_tasks) as n_tasks from {{ ref('int_aq__scopes') }} group by project) as sizes
    on ranked.project = sizes.project
where queue != 'relabel' or rank <= sizes.n_tasks * {{ aq.setting('aq_relabel_budget') }} + 1e-6
{% if aq.uses_kind('pairwise') %}
    union all
    select project, {{ shared }}, 'comparison', 'targeted', null, question
    from {{ ref('int_aq__open_pairs') }}
{% endif %}
