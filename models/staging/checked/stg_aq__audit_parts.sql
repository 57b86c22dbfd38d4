-- How the work of each question with random expert labels or with reviews falls into parts: one `level` of
-- each `factor`. An audited task has its own rows, and the others are summed. A task is shared between the
-- workers and slices of its votes. Reviews count answers, and like ones stand as one task.
{% set aq = annotation_quality %}
with
    -- Rejected answers count here, since a review changes only the tasks that it meets.
    work as (
        select question_key, period_key, slice_key, task_key, worker_key, label_key, answered_at
        from {{ ref('stg_aq__outcomes') }}
        where
            round = 1
            and task_key is not null
            and worker_key is not null
            and (outcome = 'vote' or (not is_approved and label_key is not null and control_key is null))
            and question_key in (
                select question_key
                from {{ ref('stg_aq__expert_rows') }} as experts
                inner join {{ aq.questions() }} as questions using (project, question)
                where sampling = 'random'
            )
    ),
    counts as (
        select
            question_key,
            task_key,
            label_key,
            count(*) as n_votes,
            min(answered_at) as first_at,
            {{ aq.first_period('answered_at') }} as period_key
        from work
        group by question_key, task_key, label_key
    ),
    experts as (select * from {{ ref('stg_aq__expert_labels') }} where is_random and audit_key is not null),
    tasks as (
        select
            question_key,
            counts.task_key,
            min(experts.task_key) as audited_key,
            {{ aq.first_period('first_at') }} as period_key,
            {{ aq.day_key('min(first_at)') }} as day_key,
            sum(n_votes) as n_task_votes,
            -- How far the commonest label is ahead of all others together.
            2 * max(n_votes) - sum(n_votes) as margin,
            {{ aq.lowest_key_with_most('counts.label_key', 'n_votes') }} as verdict_key
        from counts
        left join experts on counts.task_key = experts.task_key
        group by question_key, counts.task_key
    ),
    {% set place, of_reviews = 'question_key, period_key, audited_key', 'is_approved, n_beside, n_approved_beside' %}
    shares as (
        select
            tasks.question_key,
            tasks.period_key,
            audited_key,
            worker_key,
            slice_key,
            {{ aq.batch_key() }} as batch_key,
            day_key,
            sum({{ aq.ratio(1, 'n_task_votes') }}) as n_tasks
        from work
        inner join tasks on work.task_key = tasks.task_key
        {% if aq.has_batches_in_periods() %}
            inner join {{ ref('stg_aq__tasks') }} as ids on work.task_key = ids.task_key
        {% endif %}
        group by 1, 2, 3, 4, 5, 6, 7
    ),
    alike as (
        select {{ place }}, n_task_votes, margin, verdict_key, count(*) as n_tasks
        from tasks
        group by {{ place }}, n_task_votes, margin, verdict_key
    ),
    audited as (
        select alike.*, n_experts, n_ahead, audit_key, draw
        from alike
        inner join experts on alike.audited_key = experts.task_key
        left join
            {{ ref('stg_aq__clusters') }} as clusters
            on alike.audited_key = clusters.task_key
            and clusters.trial = 0
    ),
    splits as (
        select audited.*, checks.label_key, md5(coalesce(expert_id, '')) as digest
        from audited
        inner join {{ aq.expert_checks() }} as checks on audited.audited_key = checks.task_key
        where n_ahead = 0
    ),
    -- The answers of a page, a cluster or a task are judged alike, so each notes how those beside it fared.
    {% set unit = 'over (partition by question_key, is_picked, coalesce(clusters.draw, page_key, task_key))' %}
    judged as (
        select
            answers.*,
            count(is_approved) {{ unit }} as n_beside,
            count(case when is_approved then 1 end) {{ unit }} as n_approved_beside
        from {{ ref('stg_aq__outcomes') }} as answers
        left join (select * from {{ ref('stg_aq__clusters') }} where trial = 0) as clusters using (task_key)
        where
            question_key in (select question_key from {{ ref('stg_aq__answers') }} where is_approved)
            and (
                outcome = 'vote'
                or not (is_approved is null or outcome = 'duplicate' or outcome like 'model%')
            )
            and round = 1
            and worker_key is not null
    ),
    reviews as (
        select
            {{ aq.columns('judged', 'question_key period_key worker_key slice_key is_approved is_picked') }},
            {{ aq.batch_key() }} as batch_key,
            {{ aq.day_key('answered_at') }} as day_key,
            count(*) as size,
            sum(n_beside) as n_beside,
            sum(n_approved_beside) as n_approved_beside
        from judged
        inner join {{ ref('stg_aq__tasks') }} as ids using (task_key)
        group by 1, 2, 3, 4, 5, 6, 7, 8
    ),
    numbered as (
        select
            *, case when is_approved is not null and not is_picked then {{ aq.row_key() }} end as audited_key
        from reviews
    ),
    {% set signs = {
        'split': ('splits', aq.draw('digest')), 'sided': ('splits where label_key = verdict_key', aq.draw('digest')),
        'votes': ('alike', 'n_task_votes'), 'margin': ('alike', 'margin'), 'verdict': ('alike', 'verdict_key'),
        'cluster': ('audited where draw is not null', 'draw % ' ~ aq.limits().max_counted_clusters),
        'experts': ('audited', 'n_experts'), 'ahead': ('audited', 'n_ahead'), 'upheld': ('audited where audit_key = verdict_key', 'n_experts'),
    } %}
    parts as (
        select {{ place }}, slice_key, factor, level, size as n_tasks, true as is_review, {{ of_reviews }}
        from {{ aq.in_parts('numbered') }} as placed
        union all
        select {{ place }}, slice_key, factor, level, n_tasks, false, null, null, null
        from {{ aq.in_parts('shares') }} as shared
        {% for factor, (rows, level) in signs.items() %}
            union all
            select
                {{ place }},
                null,
                '{{ factor }}',
                cast({{ level }} as bigint),
                n_tasks,
                false,
                null,
                null,
                null
            from {{ rows }}
        {% endfor %}
    ),
    names as (
        select distinct 'period' as factor, period_key as level, 'period' as title, period as name
        from {{ ref('stg_aq__calendar') }}
        union all
        select distinct 'day', {{ aq.day_key('cast(day as timestamp)') }}, 'day', {{ aq.as_string('day') }}
        from {{ ref('stg_aq__calendar') }}
        where {{ aq.day_key('cast(day as timestamp)') }} != 0
        union all
        select 'day', 0, 'day', 'undated'
        union all
        select 'worker', worker_key, 'worker', worker_id
        from {{ ref('stg_aq__workers') }}
        {% if aq.has_batches_in_periods() %}
            union all
            select distinct 'batch', {{ aq.batch_key() }}, 'batch', batch
            from {{ ref('stg_aq__calendar') }}
        {% endif %}
        {% if aq.slice_columns() %}
            union all
            select distinct
                'slice_' || {{ aq.as_string('slice_number') }},
                scope_key,
                replace(slice, 'aq_deliveries', 'delivery'),
                slice_value
            from {{ ref('stg_aq__slice_members') }}
        {% endif %}
    )

    {% set keys = 'question_key, period_key, delivery_key, factor, level, title, name, is_review, is_approved' %}
select
    {{ keys }},
    cast(audited_key as bigint) as task_key,
    audited_key is not null as is_audited,
    {{ aq.round_to('sum(n_tasks)', 6) }} as n_tasks,
    cast(sum(n_beside) as bigint) as n_beside,
    cast(sum(n_approved_beside) as bigint) as n_approved_beside
from parts {{ aq.with_deliveries() }}
left join names using (factor, level)
group by {{ keys }}, audited_key
