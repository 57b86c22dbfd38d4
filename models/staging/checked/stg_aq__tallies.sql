-- The counts that aq_lib/checks judges, a select for each `fact`. `n` counts what the fact names, `n_among`
-- all that it
-- could be, and `n_all` is a third number. This waits for all readers of stg_aq__rows, so that the next
-- model sees a
-- file that changed under any of them.
{% set aq = annotation_quality %}
{% set limits, fact = aq.limits(), aq.fact %}
{% set named, tasks, experts = 'project, question', ref('stg_aq__tasks'), ref('stg_aq__expert_rows') %}
with
    spellings as (select * from {{ ref('stg_aq__spellings') }} where source = 'answer'),
    -- In a sheet with a column per rater, an empty cell is a task that the rater was not given.
    asked as (
        select * from spellings where layout not in ('one column per rater', 'a sheet with a column per item')
    ),
    later_tasks as (
        select
            question_key,
            count(case when round > 1 and outcome = 'vote' then 1 end) as n_votes,
            case when min(round) > 1 then count(case when outcome = 'vote' then 1 end) else 0 end as n_lacking
        from {{ ref('stg_aq__outcomes') }}
        where task_key in (select task_key from {{ ref('stg_aq__answers') }} where round > 1)
        group by question_key, task_key
    ),
    late_repeats as (
        select question_key
        from {{ ref('stg_aq__repeats') }}
        where outcome in ('vote', 'superseded') and {{ not aq.setting('aq_round_gap_days') }}
        group by question_key, task_key, worker_key, round
        having max(answered_at) >= min(answered_at) + interval '{{ limits.late_repeat_days }} days'
    ),
    ids as (
        select project, question, 'task' as side, task_id as id
        from {{ ref('stg_aq__tasks') }}
        union all
        select project, question, 'worker', worker_id
        from {{ ref('stg_aq__workers') }}
    ),
    rounded_ids as (
        select *
        from ids
        where id like '_.%+%' and {{ aq.matches('id', '^[0-9][.][0-9]+[eE][+][0-9]+$') }} or id like '_,%E+%'
    ),
    -- Few ids have any of these marks, so only those are looked up.
    marked as (
        select *, {{ aq.replace_all('lower(id)', '^0*([0-9]+)([.]0+)?$', '\\1') }} as plain
        from ids
        where id like '%.0' or id like '0%' or (side = 'worker' and lower(id) != id)
    ),
    twins as (
        select project, question, side, min(id) || '" and "' || max(id) as both_ids
        from
            (
                select project, question, side, id, plain
                from marked
                union
                select project, question, side, id, id
                from ids
                inner join
                    (select distinct project, question, side, plain as id from marked) as plains using (
                        project, question, side, id
                    )
            ) as spelt
        group by project, question, side, plain
        having count(*) > 1
    ),
    contents as (
        select project, question, count(*) as n_tasks
        from {{ ref('stg_aq__tasks') }}
        where task_content is not null
        group by project, question, task_content
    ),
    answers as (
        select question_key, worker_key, label_key, control_key, count(*) as n_answers
        from {{ ref('stg_aq__answers') }}
        where outcome in ('vote', 'control')
        group by question_key, worker_key, label_key, control_key
    ),
    -- The class that each label is, or the options that each set ticks.
    classes as (
        select distinct
            labels.question_key,
            coalesce(sets.label_key, labels.label_key) as label_key,
            labels.label_key as class_key,
            labels.label,
            labels.is_declared
        from {{ aq.part('stg_aq__vocabulary', 'labels') }} as labels
        inner join {{ aq.questions() }} as questions on labels.question_key = questions.question_key
        left join
            {{ aq.part('stg_aq__vocabulary', 'members') }} as members on labels.label_key = members.label_key
        left join
            {{ aq.keyed_labels() }} as sets
            on members.question_key = sets.question_key
            and members.match_text = sets.match_text
            and not sets.is_in_set
        where questions.is_choice or sets.label_key is not null
    ),
    uses as (
        select
            answers.question_key,
            class_key,
            label,
            is_declared,
            sum(n_answers) as n_uses,
            sum(sum(n_answers)) over (partition by worker_key) as n_by_worker,
            sum(sum(n_answers)) over (partition by answers.question_key) as n_by_all,
            count(*) over (partition by class_key) as n_workers
        from answers
        inner join classes on answers.label_key = classes.label_key
        group by answers.question_key, class_key, label, is_declared, worker_key
    ),
    reference_labels as (
        select
            question_key,
            side,
            n_answers,
            case when given.class_key is null and not is_declared then label end as unused
        from
            (
                select 'control' as side, control_key as label_key, n_answers
                from answers
                union all
                select 'expert', label_key, 1
                from {{ ref('stg_aq__expert_labels') }}
            ) as named
        inner join classes on named.label_key = classes.label_key
        left join (select distinct class_key from uses) as given on classes.class_key = given.class_key
        -- Where only models have answered, no label is unused.
        where question_key in (select question_key from uses)
    ),
    unmatched as (
        select written_project as project, written_question as question, task_id
        from {{ experts }}
        where task_key is null
    ),
    tried as (
        select question_key, trial, min(name) as name, count(*) as n_tasks
        from {{ ref('stg_aq__clusters') }} as clusters
        inner join {{ aq.questions() }} as questions using (project, question)
        where trial > 0
        group by question_key, trial, bundle
    ),
    conflicts as (
        select *
        from {{ tasks }}
        where task_key in (select task_key from {{ ref('stg_aq__expert_labels') }} where audit_key is null)
    )
    {% set calendar, day = ref('stg_aq__calendar'), "coalesce(%s, '')" % aq.as_string('min(day)') %}
    {% set skills = '(select * from (%s) as given where skill is not null) as skills' % aq.optional_input('aq_worker_skills', ['worker_id', 'skill'], ['project']) %}
    {% set facts = [
    fact('outcome', ref('stg_aq__outcomes'), 'outcome', name='outcome', n='sum(n_rows)'),
    fact('blank', 'asked', none, named, n="sum(case when label = '' then n_usable else 0 end)", n_among='sum(n_usable)'),
    fact('layout', 'spellings', 'layout', named, name='layout'),
    fact('fault', 'spellings where fault is not null', none, named, example='min(fault)'),
    fact('layout_doubt', 'spellings where doubt is not null', none, named, example='min(doubt)', n='sum(n_usable)'),
    fact('unknown_status', 'spellings where unknown_status is not null', 'unknown_status', named, name='unknown_status', n='sum(n_unknown_status)'),
    fact('round_overruled', 'spellings where n_round_overruled > 0', none, named, n='sum(n_round_overruled)'),
    fact('dated', calendar ~ ' where is_in_series'),
    fact('batch_named_all', calendar ~ " where is_in_series and period = 'all'", none, named),
    fact('stray_time', calendar ~ ' where is_stray and n_timed > 0', n='sum(n_timed)', example=day),
    fact('votes_without_first_round', 'later_tasks', n='sum(n_lacking)', n_among='sum(n_votes)', n_all='sum(sign(n_lacking))'),
    fact('late_repeat', 'late_repeats'),
    fact('tasks', tasks, none, named),
    fact('twin_ids', 'twins', 'side', named, name='side', example='min(both_ids)'),
    fact('rounded_id', 'rounded_ids', none, named, example='min(id)'),
    fact('same_content', 'contents', none, named, n='sum(case when n_tasks > 1 then n_tasks else 0 end)', n_among='sum(n_tasks)'),
    fact('lone_label', 'uses where n_workers = 1 and not is_declared', 'label', name='label', n='max(n_uses)', n_among='max(n_by_worker)', n_all='max(n_by_all)'),
    fact('unused_reference', 'reference_labels', 'side', name='side', example="coalesce(min(unused), '')", n='sum(case when unused is null then 0 else n_answers end)', n_among='sum(n_answers)'),
    fact('expert_sample', experts, 'sampling', named, name='sampling'),
    fact('unmatched_expert', 'unmatched', none, named, example="coalesce(min(task_id), '')"),
    fact('experts_conflict', 'conflicts', none, named, example='min(task_id)'),
    fact('relabelled', aq.targeted_votes() ~ ' as targeted'),
    fact('cluster', ref('stg_aq__clusters') ~ ' where trial = 0 and bundle is not null', none, named, n='count(case when is_split then 1 end)', n_among='count(*)'),
    fact('tried_cluster', 'tried', 'trial', name='min(name)', n='sum(n_tasks)', n_among='sum(n_tasks * n_tasks)', n_all='trial'),
    fact('skill', skills, 'worker_id, skill', 'project', name="coalesce(worker_id, '')", example='skill'),
] %}
    {% do facts.append(fact('sets', ref('stg_aq__sets'))) if aq.uses_kinds('is_set', true) %}
    {% do facts.append(fact('slice_values', ref('stg_aq__slice_members'), 'slice', name='slice', n='count(distinct scope_key)')) if aq.slice_columns() %}
    {% set crossed = "(select slice_key, count(*) as n from {0} where outcome in ('vote', 'control') and round = 1 group by slice_key) as answers inner join {1} as one using (slice_key) inner join (select slice_key, scope_key as other_key from {1}) as other using (slice_key)" %}
    {% do facts.append(fact('crossed_slices', crossed.format(ref('stg_aq__outcomes'), ref('stg_aq__slice_members')), 'scope_key, other_key', n='sum(n)', n_among='scope_key', n_all='other_key')) if aq.slice_columns() | length > 1 %}
    {% do facts.extend([
    fact('items', '(select project, question, left_item as item from {0} union all select project, question, right_item from {0}) as items'.format(tasks), none, named, n='count(distinct item)'),
    fact('unnamed_items', "%s where %s = 'pairwise' and (left_item is null or right_item is null)" % (tasks, aq.kind_of('question')), none, named),
    fact('expert_order_unknown', experts ~ ' where is_order_unknown', none, named),
]) if aq.uses_kind('pairwise') %}
    {{ facts | join('\nunion all\n') }}
