-- One row per task with a usable expert label. `label_key` is what most of its experts say, and NULL where
-- they are split. An audit must keep those tasks, which are the hard ones, so for `audit_key` one of the
-- split experts is drawn by lot.
{% set aq = annotation_quality %}
with
    backed as (
        select
            task_key,
            label_key,
            count(label_key) as n_backers,
            {{ aq.any_true() }} (is_random) as is_random,
            {{ aq.any_true() }} (is_balanced) as is_balanced,
            min(md5(task_id || '|' || coalesce(expert_id, ''))) as lot
        from {{ aq.expert_checks() }} as checks
        group by task_key, label_key
    ),
    placed as (
        select *, row_number() over (partition by task_key order by n_backers desc, lot) as place from backed
    ),
    tallied as (
        select
            task_key,
            min(case when place = 1 then label_key end) as audit_key,
            {{ aq.any_true() }} (is_random) as is_random,
            {{ aq.any_true() }} (is_balanced) as is_balanced,
            cast(sum(n_backers) as integer) as n_experts,
            cast(max(n_backers) - max(case when place = 2 then n_backers else 0 end) as integer) as n_ahead
        from placed
        group by task_key
    )
select *, case when n_ahead > 0 then audit_key end as label_key
from tallied
