-- One row per period, worker, label, verdict and expert label: how many first-round votes there are.
-- `verdict_key` is NULL for a task's only vote, which cannot disagree.
select
    verdicts.question_key,
    verdicts.period_key,
    votes.worker_key,
    votes.label_key,
    case when verdicts.n_votes > 1 then verdicts.verdict_key end as verdict_key,
    verdicts.audit_key,
    count(*) as n
from {{ ref('stg_aq__votes') }} as votes
inner join {{ ref('int_aq__verdicts') }} as verdicts on votes.task_key = verdicts.task_key
where votes.round = 1 and verdicts.round = 1
group by 1, 2, 3, 4, 5, 6
