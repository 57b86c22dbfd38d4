-- What can be wrong with the rows of aq_annotations.
{% set limits = annotation_quality.limits() %}
{% set unit = annotation_quality.setting('aq_period') %}

with
    outcomes as (
        select
            project,
            question,
            sum(n) as n_rows
            {% for name, listed in {
                'conflicting': ['conflicting'], 'superseded': ['superseded'], 'missing_id': ['missing_id'],
                'dropped': ['rejected', 'skipped'],
            }.items() %}
                , sum(case when outcome in ('{{ listed | join("', '") }}') then n else 0 end) as n_{{ name }}
            {% endfor %}
        from {{ ref('stg_aq__outcome_counts') }}
        where
            outcome not in (
                'duplicate',
                'other_order',
                'expert_label',
                'model_vote',
                'model_control',
                'expired',
                'unfinished',
                'training',
                'unscored_control'
            )
        group by project, question
    ),

    -- In a sheet with a column per rater, an empty cell is a task that the rater was not given.
    blanks as (
        select
            project,
            question,
            sum(n_usable) as n_rows,
            sum(case when label = '' then n_usable else 0 end) as n_blank,
            min(
                {{ annotation_quality.ratio("sum(case when label = '' then n_usable else 0 end)", 'sum(n_usable)') }}
            ) over (partition by project) as least_blank_share
        from {{ ref('stg_aq__spellings') }}
        where layout not in ('one column per rater', 'a sheet with a column per item')
        group by project, question
    ),

    later_rounds as (
        select
            question_key,
            task_key,
            count(*) as n_votes,
            sum(count(*)) over (partition by question_key) as n_later_votes
        from {{ ref('stg_aq__votes') }}
        where round > 1
        group by question_key, task_key
    ),

    later_only as (
        select question_key, count(*) as n_tasks, sum(n_votes) as n_votes, max(n_later_votes) as n_later_votes
        from later_rounds
        where
            not exists (
                select 1
                from {{ ref('stg_aq__answers') }} as answers
                where answers.task_key = later_rounds.task_key and answers.round = 1
            )
        group by question_key
    ),

    late_repeats as (
        select question_key
        from {{ ref('stg_aq__repeats') }}
        where outcome in ('vote', 'superseded') and {{ not annotation_quality.setting('aq_round_gap_days') }}
        group by question_key, task_key, worker_key, round
        having max(answered_at) >= min(answered_at) + interval '{{ limits.late_repeat_days }} days'
    )

select
    {{ annotation_quality.as_string('null') }} as project,
    {{ annotation_quality.as_string('null') }} as question,
    'unreadable_value' as code,
    'error' as severity,
    count(*) as n_rows,
    min(fault) as message
from {{ ref('stg_aq__spellings') }}
having count(fault) > 0
union all
select
    null,
    null,
    'no_usable_row',
    'error',
    0,
    'aq_annotations has no usable row: '
    || coalesce({{ annotation_quality.joined("n || ' ' || outcome", ', ', 'outcome') }}, 'it is empty')
    || case
        when count(case when outcome in ('conflicting', 'duplicate') then 1 end) > 0
        then
            '. The rows repeat each task and worker, so task_id may be the wrong column. Name the right one with aq_columns: {task_id: "its name"}. If each row answers one question of a form, name that column with aq_columns: {question: "its name"}.'
        when count(case when outcome in ('missing_id', 'no_label') then 1 end) > 0
        then '. Each row needs a task, a worker and a label; aq_columns says where they are.'
        when count(case when outcome = 'bad_span' then 1 end) > 0
        then '. Name the columns of the offsets with start and end in aq_questions.'
        else '.'
    end
from (select outcome, sum(n) as n from {{ ref('stg_aq__outcome_counts') }} group by outcome) as totals
having count(case when outcome in ('vote', 'control', 'model_vote') then 1 end) = 0
union all
select
    project,
    null,
    'batch_named_all',
    'error',
    0,
    'Project "' || project || '" has a batch named "all", the name of the whole project. Rename the batch.'
from {{ ref('stg_aq__calendar') }}
where period = 'all' and is_in_series
group by project
union all
select
    project,
    question,
    'repeated_answers',
    'doubt',
    n_conflicting + n_superseded,
    {{ annotation_quality.percent(annotation_quality.ratio('n_conflicting + n_superseded', 'n_rows')) }}
    || '% of the rows repeat a task and worker, and are set aside. The ids may not tell the answers apart, '
    || 'as when each row answers another question or people share an account. '
    || 'Name the right columns with aq_columns, such as {question: criterion}, {task_id: [item, part]} or {worker_id: aq_file}. If tasks were annotated again, set aq_round_gap_days.'
from outcomes
where
    n_conflicting > {{ limits.max_conflicting_share }} * n_rows
    or n_conflicting + n_superseded > {{ limits.max_superseded_share }} * n_rows
union all
select
    project,
    question,
    'empty_answers',
    case
        -- A form may ask a question only of some tasks. That is no doubt while another is answered.
        when least_blank_share > {{ limits.max_unread_share }} then 'doubt' else 'warning'
    end,
    n_blank,
    {{ annotation_quality.percent(annotation_quality.ratio('n_blank', 'n_rows')) }}
    || '% of the answers are empty, and are set aside. The label may be in another column: name it with aq_columns. '
    || 'In aq_questions, blank: answer makes them a label, and blank: missing says that they are no answers.'
from blanks
where
    n_blank > {{ limits.max_unread_share }} * n_rows
    and {{ annotation_quality.per_question('question', 'says_blank', false) }} = 'False'
union all
select
    project,
    question,
    'missing_ids',
    'doubt',
    n_missing_id,
    {{ annotation_quality.percent(annotation_quality.ratio('n_missing_id', 'n_rows')) }}
    || '% of the rows lack a task or a worker, and are set aside. '
    || 'The ids may be in other columns: name them with aq_columns. If a sheet gives each id only once, fill it down.'
from outcomes
where n_missing_id > {{ limits.max_unread_share }} * n_rows
union all
select
    project,
    question,
    'work_set_aside',
    'doubt',
    n_dropped,
    {{ annotation_quality.percent(annotation_quality.ratio('n_dropped', 'n_rows')) }}
    || '% of the rows are rejected or skipped, so agreement describes only the rest. '
    || 'If the status column means something else, leave it out with aq_columns: {status: null}.'
from outcomes
where n_dropped > {{ limits.max_dropped_share }} * n_rows
union all
select
    questions.project,
    questions.question,
    'no_first_round',
    case
        when later_only.n_votes > {{ limits.max_unread_share }} * outcomes.n_rows
        then 'doubt'
        when
            later_only.n_votes > {{ limits.max_wave_share }} * outcomes.n_rows
            and later_only.n_votes > {{ limits.min_new_in_wave_share }} * later_only.n_later_votes
        then 'doubt'
        else 'warning'
    end,
    later_only.n_votes,
    later_only.n_tasks
    || ' tasks have no round 1, so they are in no figure. '
    || 'If the round column means a wave or a batch, set aq_columns: {batch: round, round: null}.'
from later_only
inner join {{ ref('stg_aq__questions') }} as questions on later_only.question_key = questions.question_key
inner join outcomes on questions.project = outcomes.project and questions.question = outcomes.question
union all
select
    project,
    question,
    'stray_times',
    'doubt',
    sum(n_timed),
    'Some times lie far from the rest, such as '
    || {{ annotation_quality.as_string('min(day)') }}
    || ', and count as no time. '
    || 'They may be typos or placeholders. Correct them, or name another column with aq_columns: {submitted_at: "its name"}.'
from {{ ref('stg_aq__calendar') }}
where is_stray and n_timed > 0
group by project, question
union all
select
    project,
    question,
    'unknown_status',
    'warning',
    sum(n_rows),
    'The status "'
    || {{ annotation_quality.joined('unknown_status', '", "', 'unknown_status') }}
    || '" is unknown, so its rows count. To set them aside, call it "rejected".'
from
    (
        select project, question, unknown_status, sum(n_unknown_status) as n_rows
        from {{ ref('stg_aq__spellings') }}
        where unknown_status is not null
        group by project, question, unknown_status
    ) as statuses
group by project, question
union all
select
    project,
    question,
    'targeted_in_later_round',
    'warning',
    sum(n_round_overruled),
    'Some rows have sample "targeted" and a round above 1. They count as more votes in round 1. For a re-annotation, leave sample empty.'
from {{ ref('stg_aq__spellings') }}
where n_round_overruled > 0
group by project, question
union all
select
    project,
    question,
    'late_repeats',
    'hint',
    count(*),
    'Workers voted again on a task {{ limits.late_repeat_days }} or more days later ('
    || count(*)
    || ' times), and only their latest vote counts. '
    || 'If that was re-annotation, set aq_round_gap_days: {{ limits.late_repeat_days }} to measure it.'
from late_repeats
inner join {{ ref('stg_aq__questions') }} as questions using (question_key)
group by project, question
union all
select
    null,
    null,
    'no_periods',
    'warning',
    0,
    'aq_period is {{ unit }}, but no row has a {{ "batch" if unit == "batch" else "time" }}, so all are undated.'
from {{ ref('stg_aq__calendar') }}
having {{ unit is not none }} and not {{ annotation_quality.any_true() }} (is_in_series)
