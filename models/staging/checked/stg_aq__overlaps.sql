-- One row per question whose tasks differ in their number of votes, such number, and `spread` of a task's
-- votes:
-- how its votes agree. The spread is the distance of the two farthest, or without a scale 1 if any differ.
{% set aq = annotation_quality %}
with
    votes as (select * from {{ ref('stg_aq__outcomes') }} where outcome = 'vote' and round = 1),
    uneven as (
        select question_key
        from (select question_key, count(*) as n_votes from votes group by question_key, task_key) as sizes
        where n_votes > 1
        group by question_key
        having min(n_votes) < max(n_votes)
    ),
    counts as (
        select
            question_key,
            task_key,
            label_key,
            count(*) as n,
            min(answered_at) as first_at,
            max(answered_at) as last_at
        from votes
        where question_key in (select question_key from uneven)
        group by question_key, task_key, label_key
    ),
    timed as (
        select
            counts.*,
            position,
            first_at = min(first_at) over (partition by task_key) as has_first,
            last_at = max(last_at) over (partition by task_key) as has_last
        from counts
        left join
            {{ aq.part('stg_aq__vocabulary', 'labels') }} as labels on counts.label_key = labels.label_key
    ),
    tasks as (
        select
            question_key,
            cast(sum(n) as bigint) as n_votes,
            cast(sum(n * (n - 1)) as bigint) as n_agreeing,
            case
                when count(position) = count(*)
                then {{ aq.round_to('max(position) - min(position)', 2) }}
                else sign(count(*) - 1)
            end as spread,
            max(case when has_last then n end) - max(case when has_first then n end) as last_lead
        from timed
        group by question_key, task_key
    )
select
    question_key,
    n_votes,
    spread,
    count(*) as n_tasks,
    cast(sum(n_agreeing) as bigint) as n_agreeing,
    -- Tasks whose last vote has more votes on its side than the first has, and those where it has fewer.
    count(case when last_lead > 0 then 1 end) as n_last_ahead,
    count(case when last_lead < 0 then 1 end) as n_first_ahead
from tasks
where n_votes > 1
group by question_key, n_votes, spread
