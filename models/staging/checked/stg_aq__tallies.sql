-- The counts that aq_lib/checks judges, a select for each `fact`. `n` counts what the fact names, `n_among`
-- all that it could be, and `n_all` is a third number. This waits for all readers of stg_aq__rows, so that
-- the next model sees a file that changed under any of them.
{% set aq = annotation_quality %}
{% set limits, fact, has_sets = aq.limits(), aq.fact, aq.uses_kinds('is_set', true) %}
{% set named, tasks, experts = 'project, question', ref('stg_aq__tasks'), ref('stg_aq__expert_rows') %}
with
    spellings as (select * from {{ ref('stg_aq__spellings') }} where source = 'answer'),
    -- In a sheet with a column per rater, an empty cell is a task that the rater was not given.
    {% set is_sheet = "layout in ('one column per rater', 'a sheet with a column per item')" %}
    asked as (
        select *
        from spellings
        where not {{ is_sheet }} and label != '(not asked)' and giver not like 'judge %'
    ),
    -- One run of each model, beside the random expert label.
    judged as (
        select question_key, worker_key, min(answers.label_key) as label_key, min(audit_key) as audit_key
        from {{ ref('stg_aq__answers') }} as answers
        left join
            (select * from {{ ref('stg_aq__expert_labels') }} where is_random) as experts using (task_key)
        where outcome = 'model_vote' and round = 1 and {{ aq.is_choice() }}
        group by question_key, worker_key, task_key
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
        {% if aq.has_systems() %}
            union all
            select distinct project, question, 'system', system_id
            from {{ tasks }}
        {% endif %}
    ),
    rounded_ids as (
        select *
        from ids
        where id like '_.%+%' and {{ aq.matches('id', '^[0-9][.][0-9]+[eE][+][0-9]+$') }} or id like '_,%E+%'
    ),
    -- Few ids have any of these marks, so only those are looked up.
    marked as (
        select *, {{ aq.replace_all('lower(id)', '^0*([0-9]+)([.]0+)?$|[.]$', '\\1') }} as plain
        from ids
        where id like '%.0' or id like '0%' or (side != 'task' and (lower(id) != id or id like '%.'))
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
    -- Two layouts may hold one task's content in different ways.
    shown as (
        select distinct project, question, layout, task_id, worker_id, task_content
        from {{ aq.rows() }}
        where
            task_content is not null
            and task_id is not null
            and not is_model
            and control_label = ''
            and not coalesce(is_expert, false)
    ),
    contents as (
        select
            project,
            question,
            count(distinct task_id) as n_tasks,
            count(distinct worker_id) = count(*) as is_apart
        from shown
        group by project, question, layout, task_content
    ),
    texts as (
        select
            project, question, case when min(task_content) != max(task_content) then task_id end as mixed_id
        from shown
        group by project, question, layout, task_id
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
        where questions.is_choice or sets.label_key is not null or labels.position is not null
    ),
    uses as (
        select
            answers.question_key,
            worker_key,
            class_key,
            label,
            is_declared,
            sum(n_answers) as n_uses,
            sum(sum(n_answers)) over (partition by worker_key) as n_by_worker,
            sum(sum(n_answers)) over (partition by answers.question_key) as n_by_all,
            count(*) over (partition by class_key) as n_workers,
            min(class_key) over (partition by worker_key) as root_0
        from answers
        inner join classes on answers.label_key = classes.label_key
        group by answers.question_key, class_key, label, is_declared, worker_key
    ),
    -- The lowest label spreads from workers to their labels and back, and so marks those who share words.
    {% for key in ['class_key', 'worker_key', 'class_key'] %}
        spread_{{ loop.index }} as (
            select *, min(root_{{ loop.index0 }}) over (partition by {{ key }}) as root_{{ loop.index }}
            from {{ 'uses where not is_declared' if loop.first else 'spread_' ~ loop.index0 }}
        ),
    {% endfor %}
    -- By worker, the tasks that nobody else voted on. The others have no worker.
    lone as (
        select question_key, worker_key, count(*) as n_tasks
        from
            (
                select
                    question_key,
                    case when min(worker_key) = max(worker_key) then min(worker_key) end as worker_key
                from {{ ref('stg_aq__answers') }}
                where outcome = 'vote'
                group by question_key, task_key
            ) as tasks
        group by question_key, worker_key
    ),
    strangers as (
        select lone.question_key, worker_id, n_tasks
        from lone
        inner join
            (
                select worker_key, sum(n_answers) as n_votes
                from answers
                where control_key is null
                group by worker_key
            ) as totals
            on lone.worker_key = totals.worker_key
            and n_tasks = n_votes
        inner join {{ ref('stg_aq__workers') }} as workers on lone.worker_key = workers.worker_key
    ),
    {% if has_sets %}
        -- How many of a task's workers gave a set, and how many of those sets are empty.
        set_tasks as (
            select
                project,
                question,
                task_id,
                count(*) as n_answers,
                count(case when label in ('(none)', '[]') then 1 end) as n_empty,
                min(label) != max(label) as is_disputed,
                avg(cast(length(label) as {{ aq.double() }})) as size,
                {{ aq.any_true() }} (is_gathered) as is_gathered,
                max(count(*)) over (partition by project, question) as n_most
            from {{ aq.rows() }}
            where
                {{ aq.kind_has('is_set', aq.kind_of('question')) }}
                and set_aside_as is null
                and not is_model
                and not is_targeted
                and control_label = ''
                and coalesce(round, 1) = 1
            group by project, question, task_id
        ),
    {% endif %}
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
    fact('tasks', tasks, none, named, n_among='count(system_id)', n_all='count(distinct system_id)'),
    fact('judged', 'judged', 'worker_key, label_key, audit_key', name='worker_key', n_among='label_key', n_all='coalesce(audit_key, 0)'),
    fact('twin_ids', 'twins', 'side', named, name='side', example='min(both_ids)'),
    fact('rounded_id', 'rounded_ids', none, named, example='min(id)'),
    fact('same_content', 'contents', none, named, n='sum(case when n_tasks > 1 then n_tasks else 0 end)', n_among='sum(n_tasks)', n_all='sum(case when n_tasks > 1 and is_apart then n_tasks else 0 end)'),
    fact('several_contents', 'texts', none, named, n='count(mixed_id)', n_among='count(*)', example="coalesce(min(mixed_id), '')"),
    fact('shared_tasks', 'lone', n='sum(case when worker_key is null then n_tasks else 0 end)', n_among='sum(n_tasks)'),
    fact('strangers', 'strangers', n='sum(n_tasks)', n_all='max(n_tasks)', example='min(worker_id)'),
    fact('lone_label', 'uses where n_workers = 1 and not is_declared and n_uses >= ' ~ limits.min_foreign_rows, 'label', name='label', n='max(n_uses)', n_among='max(n_by_worker)', n_all='max(n_by_all)'),
    fact('words', 'spread_3', 'root_3', name='min(label)', n='sum(n_uses)', n_among='count(distinct class_key)', n_all='count(distinct worker_key)'),
    fact('expert_sample', experts, 'sampling', named, name='sampling'),
    fact('unmatched_expert', 'unmatched', none, named, example="coalesce(min(task_id), '')"),
    fact('experts_conflict', 'conflicts', none, named, example='min(task_id)'),
    fact('relabelled', aq.targeted_votes() ~ ' as targeted'),
    fact('cluster', ref('stg_aq__clusters') ~ ' where trial = 0 and bundle is not null', none, named, n='count(case when is_split then 1 end)', n_among='count(*)'),
    fact('tried_cluster', 'tried', 'trial', name='min(name)', n='sum(n_tasks)', n_among='sum(n_tasks * n_tasks)', n_all='trial'),
    fact('skill', skills, 'worker_id, skill', 'project', name="coalesce(worker_id, '')", example='skill'),
] %}
    {% do facts.extend([
    fact('sets', ref('stg_aq__sets')),
    fact('sheet_blank', 'spellings where ' ~ is_sheet, none, named, n="sum(case when label = '(none)' then n_usable else 0 end)", n_among='sum(n_usable)'),
    fact('short_tasks', 'set_tasks where is_gathered', none, named, n='count(case when n_answers < n_most then 1 end)', n_among='count(*)', n_all='sum(n_empty)'),
    fact('set_sizes', 'set_tasks where is_gathered', none, named, n='coalesce(round(avg(case when n_answers < n_most then size end)), 0)', n_among='coalesce(round(avg(case when n_answers = n_most then size end)), 0)', n_all='max(n_most)'),
    fact('empty_tasks', 'set_tasks where n_answers > 1', none, named, n='count(case when n_empty = n_answers then 1 end)', n_among='count(case when is_disputed then 1 end)', n_all='count(case when is_disputed and n_empty > 0 then 1 end)'),
    fact('expert_silence', experts ~ ' as experts inner join set_tasks using (project, question, task_id)', 'silence', named, name="coalesce(silence, '')", n_among='sum(n_answers)', n_all='sum(n_empty)'),
]) if has_sets %}
    {% set extents = "(select question_key, extent, coalesce('worker ' || worker_id, 'the experts') as whose from (select project, question, label, worker_id from %s where set_aside_as is null union all select project, question, label, null from %s) as given inner join %s as written using (project, question, label) inner join %s as meant using (spelling_key) where extent > 0 and (worker_id is null) = (written.source = 'expert')) as extents"
        % (aq.rows(), experts, ref('stg_aq__spellings'), '(select spelling_key, question_key, extent from %s) ' % ref('stg_aq__vocabulary')) %}
    {% do facts.append(fact('extent', extents, 'whose', name='whose', n_among='count(case when extent <= %s then 1 end)' % limits.max_fraction, n_all='count(case when extent <= %s then 1 end)' % limits.max_percent)) if aq.asks_kind('boxes') %}
    {% set files = "(select description, 'all' as project from %s where description like '{\"counts\"%%') as files" % ref('stg_aq__files') if target.type == 'duckdb' %}
    {% do facts.append(fact('export', files, 'description', 'project', example='description')) if files %}
    {% do facts.append(fact('slice_values', ref('stg_aq__slice_members'), 'slice', name='slice', n='count(distinct scope_key)')) if aq.slice_columns() %}
    {% set crossed = "(select slice_key, count(*) as n from {0} where outcome in ('vote', 'control') and round = 1 group by slice_key) as answers inner join {1} as one using (slice_key) inner join (select slice_key, scope_key as other_key from {1} as others) as other using (slice_key)" %}
    {% set members = "(select * from %s where slice != 'aq_deliveries')" % ref('stg_aq__slice_members') if aq.slice_columns() %}
    {% do facts.append(fact('crossed_slices', crossed.format(ref('stg_aq__outcomes'), members), 'scope_key, other_key', n='sum(n)', n_among='scope_key', n_all='other_key')) if 'slice_2' in aq.slice_columns() %}
    {% set delivered = "%s as answers %s where outcome in ('vote', 'rejected', 'control') and not is_targeted" % (ref('stg_aq__answers'), aq.with_deliveries()) %}
    {% do facts.append(fact('delivery', delivered, 'delivery_key', n="count(distinct case when outcome != 'control' and round = 1 then task_key end)", n_among='delivery_key', n_all='max(period_key)')) if aq.setting('aq_deliveries') %}
    {% set unchecked = "(select question_key, delivery_key, task_key, count(case when not is_picked then is_approved end) as n_reviews from %s as answers %s where outcome = 'vote' and round = 1 group by 1, 2, 3) as tasks left join (select task_key, true as is_audited from %s where is_random) as experts using (task_key)" % (ref('stg_aq__outcomes'), aq.with_deliveries(), ref('stg_aq__expert_labels')) %}
    {% do facts.append(fact('unchecked', unchecked, 'delivery_key', n='count(*) - count(is_audited)', n_among='delivery_key', n_all='count(case when n_reviews = 0 then 1 end)')) if aq.setting('aq_deliveries') %}
    {% do facts.extend([
    fact('items', '(select project, question, left_item as item from {0} union all select project, question, right_item from {0}) as items'.format(tasks), none, named, n='count(distinct item)'),
    fact('unnamed_items', "%s where %s = 'pairwise' and (left_item is null or right_item is null)" % (tasks, aq.kind_of('question')), none, named),
    fact('expert_order_unknown', experts ~ ' where is_order_unknown', none, named),
]) if aq.uses_kind('pairwise') %}
    {{ facts | join('\nunion all\n') }}
