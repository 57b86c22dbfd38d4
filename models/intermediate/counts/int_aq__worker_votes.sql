-- One row per period, worker, label, verdict and expert label: how many first-round votes there are, and
-- how many answers before a review. `verdict_key` is NULL for a task's only vote, which cannot disagree.
-- The answers of other kinds are only counted.
{% set is_choice = "questions.kind = 'choice'" if annotation_quality.graded_kinds() else 'true' %}

select
    verdicts.question_key,
    verdicts.period_key,
    votes.worker_key,
    case when {{ is_choice }} then votes.label_key end as label_key,
    case
        when verdicts.n_votes > 1 and votes.round = 1 and {{ is_choice }} then verdicts.verdict_key
    end as verdict_key,
    case when {{ is_choice }} then verdicts.audit_key end as audit_key,
    votes.round,
    count(*) as n
from
    (
        select *
        from {{ ref('stg_aq__votes') }}
        where round = 1
        union all
        select *
        from {{ ref('stg_aq__prereview_votes') }}
    ) as votes
inner join
    {{ ref('int_aq__verdicts') }} as verdicts
    on votes.task_key = verdicts.task_key
    and votes.round = verdicts.round
{% if annotation_quality.graded_kinds() %}
    inner join {{ ref('stg_aq__questions') }} as questions on verdicts.question_key = questions.question_key
{% endif %}
group by 1, 2, 3, 4, 5, 6, 7
