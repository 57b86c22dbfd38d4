-- What can be wrong with a form's questions, options and slices.
{{ config(enabled=annotation_quality.has_form()) }}
{% set limits = annotation_quality.limits() %}

with
    questions as (select distinct question from {{ ref('stg_aq__questions') }} where question is not null),

    declared as (
        {{ annotation_quality.constant_rows({'question': 'string'}, annotation_quality.declared_questions() | reject('eq', '*') | batch(1) | list) }}
    )

select
    {{ annotation_quality.as_string('null') }} as project,
    {{ annotation_quality.as_string('null') }} as question,
    'too_many_questions' as code,
    'error' as severity,
    0 as n_rows,
    'The column of questions holds '
    || count(*)
    || ' names, such as "'
    || substr(min(question), 1, 80)
    || '", and the limit is {{ limits.max_questions }}. Is it free text? Name the right one with aq_columns: {question: "its name"}.'
    as message
from questions
having count(*) > {{ limits.max_questions }}
union all
select
    null,
    null,
    'absent_question',
    'error',
    0,
    'aq_questions names "'
    || question
    || '", but no row answers it. Spell it as the column of questions does.'
from declared
where question not in (select question from questions)
union all
select
    null,
    null,
    'question_spellings',
    'error',
    0,
    'The questions "'
    || min(question)
    || '" and "'
    || max(question)
    || '" differ only in case. Name one in aq_questions, and both count as that.'
from questions
group by {{ annotation_quality.lower_case('question') }}
having count(*) > 1
union all
select
    null,
    null,
    'unmatched_question_labels',
    'warning',
    count(*),
    'aq_labels has labels for the question "'
    || min(written_question)
    || '", which no row answers. Check its spelling.'
from {{ ref('stg_aq__declared_labels') }}
where written_question is not null and written_question not in (select question from questions)
having count(*) > 0
union all
select
    project,
    question,
    'not_a_tick',
    'error',
    0,
    {{ annotation_quality.subject('matches') }}
    || ': '
    || replace(min(spelling), '(not a tick) ', '')
    || '. A column of ticks holds true or false, or 1 or 0.'
from {{ ref('stg_aq__label_matches') }} as matches
where spelling like '(not a tick) %'
group by project, question
{% if annotation_quality.uses_kind('multi_select') %}
    union all
    select
        project,
        question,
        'escaped_option',
        'error',
        0,
        {{ annotation_quality.subject('matches') }}
        || ' has the option "'
        || min(spelling)
        || '", whose letters are written as codes. Save its JSON with the letters themselves.'
    from {{ ref('stg_aq__label_matches') }} as matches
    where
        kind = 'multi_select'
        and {{ annotation_quality.matches("replace(spelling, chr(92), chr(1))", '\x01u[0-9a-fA-F]{4}') }}
    group by project, question
    union all
    select
        project,
        question,
        'too_many_options',
        'error',
        0,
        {{ annotation_quality.subject('matches') }}
        || ' has '
        || count(distinct label_key)
        || ' options, and the limit is {{ limits.max_options }}. Check its column and its separator in aq_questions.'
    from {{ ref('stg_aq__label_matches') }} as matches
    where kind = 'multi_select'
    group by project, question
    having count(distinct label_key) > {{ limits.max_options }}
    union all
    select
        project,
        question,
        'too_many_sets',
        'error',
        0,
        {{ annotation_quality.subject('sets') }}
        || ' has '
        || count(distinct label_key)
        || ' different sets of options, and the limit is {{ limits.max_option_sets }}. Split its options between several questions.'
    from {{ ref('stg_aq__option_sets') }} as sets
    group by project, question
    having count(distinct label_key) > {{ limits.max_option_sets }}
{% endif %}
{% if annotation_quality.uses_kind('spans') %}
    union all
    select
        project,
        question,
        'bad_spans',
        case when sum(n_bad) > {{ limits.max_bad_span_share }} * sum(n) then 'doubt' else 'warning' end,
        sum(n_bad),
        cast(sum(n_bad) as bigint)
        || ' spans are reversed, empty, negative or unreadable, and are set aside. Offsets count from 0, and the end is excluded. '
        || 'Name their columns with start and end in aq_questions, or give each answer as a JSON list.'
    from
        (
            select project, question, n, case when outcome = 'bad_span' then n else 0 end as n_bad
            from {{ ref('stg_aq__outcome_counts') }}
            union all
            select parts.project, parts.question, 0, case when is_control or n_uses = 0 then 1 else n_uses end
            from {{ ref('stg_aq__span_parts') }} as parts
            inner join {{ ref('stg_aq__span_sets') }} as sets using (project, question, is_control, written)
            where parts.is_bad and (sets.label_key is not null or is_control or n_uses = 0)
        ) as counted
    group by project, question
    having sum(n_bad) > 0
    union all
    select
        project,
        question,
        'too_many_span_labels',
        'error',
        0,
        {{ annotation_quality.subject('matches') }}
        || ' has spans with '
        || count(distinct label_key)
        || ' different labels, and the limit is {{ limits.max_options }}. Check its column in aq_questions.'
    from {{ ref('stg_aq__label_matches') }} as matches
    where kind = 'spans'
    group by project, question
    having count(distinct label_key) > {{ limits.max_options }}
{% endif %}
{% if annotation_quality.uses_kind('pairwise') %}
    union all
    select
        project,
        question,
        'too_many_items',
        'error',
        0,
        {{ annotation_quality.subject('items') }}
        || ' compares '
        || count(*)
        || ' items, and a ranking takes {{ limits.max_ranked_items }}. '
        || 'Name the columns that hold the models with left and right in aq_questions, or set both to null to rank nothing.'
    from
        (
            select project, question, left_item
            from {{ ref('stg_aq__tasks') }}
            where left_item is not null
            union
            select project, question, right_item
            from {{ ref('stg_aq__tasks') }}
            where right_item is not null
        ) as items
    group by project, question
    having count(*) > {{ limits.max_ranked_items }}
    union all
    select
        project,
        question,
        'unnamed_items',
        'hint',
        count(*),
        count(*)
        || ' tasks do not name both of their items, so they are in no ranking. Name the columns with left and right in aq_questions.'
    from {{ ref('stg_aq__tasks') }}
    where {{ annotation_quality.is_pairwise('question') }} and (left_item is null or right_item is null)
    group by project, question
    union all
    select
        project,
        question,
        'expert_order_unknown',
        'doubt',
        count(*),
        count(*)
        || ' expert labels say left or right of a pair that workers saw in both orders. Give them the columns of the two items, or the name of the winner.'
    from {{ ref('stg_aq__expert_rows') }}
    where is_order_unknown
    group by project, question
{% endif %}
{% if annotation_quality.slice_columns() %}
    union all
    select distinct
        project,
        null,
        'too_many_slice_values',
        'error',
        0,
        'Project "'
        || project
        || '" has '
        || count(distinct scope_key)
        || ' values of the slice '
        || slice
        || ', and the limit is {{ limits.max_slice_values }}. Group them, or take the column out of aq_slices.'
    from {{ ref('stg_aq__slice_members') }}
    group by project, question, slice
    having count(distinct scope_key) > {{ limits.max_slice_values }}
{% endif %}
