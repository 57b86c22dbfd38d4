-- One row per project and thing to do this week, the most urgent first. `n` is its size, in workers, tasks
-- or rows.
{% set queues = [
    ('expert_audit', 8, 'Have an expert label ', ' tasks, to measure the labels that ship.'),
    ('relabel', 9, 'Send ', ' tasks out for another vote, starting with the label most in doubt.'),
    ('worker_review', 11, 'Review ', ' answers of workers who cannot be judged yet.'),
    ('reannotation', 12, 'Have ', ' older tasks labelled again, to see whether the labels hold.'),
] %}

with
    wholes as (
        select scope_key, question_key, project, question
        from {{ ref('int_aq__scopes') }}
        where is_whole_project
    ),

    acted_on as (
        select *, row_number() over (partition by project, talk order by n_votes desc, worker_id) as place
        from
            (
                {% set action = 'min(form_action)' if annotation_quality.has_form() else 'min(action)' %}
                select
                    project,
                    worker_id,
                    sum(n_votes) as n_votes,
                    case
                        when {{ action }} in ('remove', 'retrain')
                        then {{ action }}
                        when {{ annotation_quality.any_true() }} {{ annotation_quality.has_red_flag() }}
                        then 'flagged'
                    end as talk
                from {{ ref('int_aq__worker_profiles') }} as profiles
                inner join {{ ref('stg_aq__workers') }} as workers using (worker_key)
                {% if annotation_quality.has_form() %}
                    inner join {{ ref('int_aq__form_actions') }} as forms using (project, worker_id)
                {% endif %}
                where scope_key in (select scope_key from wholes)
                group by project, worker_id
            ) as judged
        where talk is not null
    ),

    suspects as (
        select
            project,
            question,
            task_id,
            row_number() over (
                partition by project, question order by {{ annotation_quality.rounded('accuracy') }}, task_id
            ) as place
        from {{ ref('int_aq__control_health') }} as health
        inner join {{ ref('stg_aq__tasks') }} as tasks using (task_key)
        where is_suspect
    ),

    todos as (
        select
            wholes.project,
            wholes.question,
            1 as urgency,
            'mend_input' as code,
            n_rows as n,
            'Check how the input is read. ' || message as todo
        from {{ ref('stg_aq__problems') }} as problems
        inner join
            wholes
            on problems.project = wholes.project
            and coalesce(problems.question, wholes.question) = wholes.question
        where blocks_pass
        union all
        select
            project,
            question,
            2,
            'hold_labels',
            n_tasks,
            'Hold back the labels of '
            || n_tasks
            || ' tasks'
            || case when is_whole_project then '.' else ' from ' || period || '.' end
        from
            (
                select
                    *,
                    {{ annotation_quality.any_true() }} (is_whole_project) over (
                        partition by question_key
                    ) as fails_whole
                from {{ ref('int_aq__scopes') }} as scopes
                inner join {{ ref('int_aq__statuses') }} as statuses using (scope_key)
                where status = 'fail' and (is_whole_project or is_recent)
            ) as failing
        where is_whole_project or not fails_whole
        union all
        -- Before the workers, who are judged by them.
        select
            project,
            question,
            3,
            'check_controls',
            count(*),
            'Check the label of each control that the crowd contradicts ('
            || count(*)
            || '): '
            || {{ annotation_quality.some_names('task_id', 'place') }}
            || '.'
        from suspects
        group by project, question
        union all
        select
            project,
            null,
            case talk when 'remove' then 4 when 'retrain' then 5 else 10 end,
            talk || '_workers',
            count(*),
            case
                talk
                when 'remove'
                then 'Read the answers of those who seem to guess, and decide whether they stay'
                when 'retrain'
                then 'Retrain those who are behind'
                else 'Talk to those with a red flag'
            end
            || ' ('
            || count(*)
            || '): '
            || {{ annotation_quality.some_names('worker_id', 'place') }}
            || '.'
        from acted_on
        group by project, talk
        union all
        select
            project,
            question,
            6,
            'look_into_change',
            max(n_tasks),
            'Find out why ' || case
                when cause = 'judge'
                then 'a model changed'
                when min(case when is_level then 1 else 0 end) = 1
                then 'the answers shifted'
                else 'quality fell'
            end
            || ' in '
            || period
            || '.'
            || coalesce(' ' || min(people), '')
        from {{ ref('int_aq__changes') }} as changes
        inner join {{ ref('int_aq__scopes') }} as scopes using (scope_key)
        where is_alert and (is_recent or is_unrecovered) and (difference < 0 or is_level)
        group by project, question, period, cause
        {% if annotation_quality.slice_columns() %}
            union all
            select
                project,
                question,
                7,
                'weak_slice',
                max(n_votes),
                'Look into '
                || slice
                || ' "'
                || slice_value
                || '" ('
                || max(n_votes)
                || ' votes), which is clearly weaker than the rest.'
            from {{ ref('int_aq__slices') }} as slices
            inner join wholes using (question_key)
            where is_different and shows_quality and difference < 0
            group by project, question, slice, slice_value
        {% endif %}
        {% if annotation_quality.uses_kind('pairwise') %}
            union all
            select
                project,
                question,
                9,
                'send_comparison',
                count(*),
                'Compare ' || count(*) || ' pairs again, to settle the ranks in doubt.'
            from {{ ref('int_aq__open_pairs') }}
            group by project, question
        {% endif %}
        union all
        select
            project,
            null,
            urgency,
            'send_' || queue,
            count(*),
            opening
            || count(*)
            || case
                when count(*) = 1
                then replace(replace(closing, 'tasks', 'task'), 'answers', 'answer')
                else closing
            end
        from {{ ref('int_aq__queued_tasks') }} as queued
        inner join {{ ref('stg_aq__tasks') }} as tasks using (task_key)
        inner join
            (
                {{ annotation_quality.constant_rows({'queue': 'string', 'urgency': 'integer', 'opening': 'string', 'closing': 'string'}, queues) }}
            ) as words using (queue)
        group by project, queue, urgency, opening, closing
    )

select
    project,
    question,
    code,
    cast(n as bigint) as n,
    todo,
    question is null as is_of_form,
    cast(
        row_number() over (
            partition by project order by urgency, n desc, question nulls first, todo
        ) as integer
    ) as rank
from todos
