-- One row per task and way to resample it, for the questions that have more ways than task by task. Trial 0
-- gives the intervals that are reported: by `cluster` or prompt, or by task where `bundle` is NULL. Each
-- other trial shows what they would be if a spare column, which is shaped like a cluster, were one.
{% set aq = annotation_quality %}
{% set limits, is_chosen = aq.limits(), 'cluster' in aq.setting('aq_columns') or aq.has_systems() %}
with
    written as (
        {% for name in aq.grouping_columns() %}
            select
                project,
                question,
                task_id,
                {{ loop.index0 if is_chosen else loop.index }} as trial,
                min(name_{{ loop.index }}) as name,
                min({{ name }}) as value,
                min({{ name }}) != max({{ name }}) as is_split
            from {{ aq.rows() }}
            where {{ name }} is not null
            group by project, question, task_id {{ 'union all' if not loop.last }}
        {% endfor %}
    ),
    kept as (
        select project, question, trial, min(name) as name
        from written
        group by project, question, trial
        having
            trial = 0
            or (
                count(distinct value) >= {{ limits.min_tried_clusters }}
                and count(distinct value) * {{ limits.min_cluster_tasks }} <= count(*)
                and count(case when is_split then 1 end) <= {{ limits.max_split_task_share }} * count(*)
            )
    ),
    trials as (
        select *, true as is_clustered
        from kept
        union all
        select project, question, 0, null, false
        from kept
        group by project, question
        having min(trial) > 0
    ),
    -- A task without a value is a cluster of its own.
    hashed as (
        select
            project,
            question,
            task_key,
            trial,
            trials.name,
            is_split,
            case when is_clustered then md5(coalesce(value, 'task ' || task_id)) end as digest
        from {{ ref('stg_aq__tasks') }} as tasks
        inner join trials using (project, question)
        left join written using (project, question, task_id, trial)
    )
select
    *,
    {{ aq.draw('digest') }} as draw,
    cast({{ aq.draw('digest') }} % {{ limits.bundles }} as integer) as bundle
from hashed
