-- What can be wrong with the rows of aq_annotations.
{% set limits = annotation_quality.limits() %}
{% set unit = annotation_quality.setting('aq_period') %}
select 'error' as severity, min(fault) as message
from {{ ref('stg_aq__spellings') }}
having count(fault) > 0
union all
select
    'error',
    'aq_annotations has no usable row: '
    || coalesce({{ annotation_quality.joined("n || ' ' || outcome", ', ', 'outcome') }}, 'it is empty')
    || '. Each row needs a task, a worker and a label; aq_columns says where they are.'
from (select outcome, sum(n) as n from {{ ref('stg_aq__outcome_counts') }} group by outcome) as outcomes
having count(case when outcome in ('vote', 'control') then 1 end) = 0
union all
select distinct
    'error',
    'Project "' || project || '" has a batch named "all", the name of the whole project. Rename the batch.'
from {{ ref('stg_aq__calendar') }}
where period = 'all' and is_in_series
union all
select
    'warning',
    'The status "'
    || unknown_status
    || '" is unknown, so its rows count. To set them aside, call it "rejected".'
from {{ ref('stg_aq__spellings') }}
where unknown_status is not null
group by unknown_status
union all
select distinct
    'warning',
    'Some rows have sample "targeted" and a round above 1. They count as more votes in round 1. For a re-annotation, leave sample empty.'
from {{ ref('stg_aq__spellings') }}
where is_round_overruled
{% if not annotation_quality.setting('aq_round_gap_days') %}
    union all
    select
        'hint',
        'Workers voted again on a task {{ limits.late_repeat_days }} or more days later ('
        || count(*)
        || ' times), and only their latest vote counts. '
        || 'If that was re-annotation, set aq_round_gap_days: {{ limits.late_repeat_days }} to measure it.'
    from
        (
            select task_key
            from {{ ref('stg_aq__repeats') }}
            where outcome in ('vote', 'superseded')
            group by task_key, worker_key, round
            having max(answered_at) >= min(answered_at) + interval {{ limits.late_repeat_days }} day
        ) as late_repeats
    having count(*) > 0
{% endif %}
{% if unit %}
    union all
    select
        'warning',
        'aq_period is {{ unit }}, but no row has a {{ "batch" if unit == "batch" else "time" }}, so all are undated.'
    from {{ ref('stg_aq__calendar') }}
    having not bool_or(is_in_series)
{% endif %}
