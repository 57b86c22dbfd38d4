-- One row per control task: how the crowd does on it.
{% set limits = annotation_quality.limits() %}
with
    counted as (
        select task_key, label_key, control_key, count(*) as n
        from {{ ref('stg_aq__control_answers') }}
        group by task_key, label_key, control_key
    ),

    scored as (
        select
            task_key,
            {{ annotation_quality.lowest_key_with_most('control_key', 'n') }} as control_key,
            {{ annotation_quality.lowest_key_with_most('label_key', 'n') }} as commonest_key,
            cast(sum(n) as bigint) as n_answers,
            sum(case when label_key = control_key then n else 0 end) as n_right,
            max(case when label_key = control_key then 0 else n end) as n_rival
        from counted
        group by task_key
    ),

    repeats as (
        select task_key, count(*) as n_repeats
        from {{ ref('stg_aq__repeats') }}
        where outcome = 'control_repeat'
        group by task_key
    )

select
    task_key,
    control_key,
    commonest_key,
    n_answers,
    coalesce(n_repeats, 0) as n_repeats,
    {{ annotation_quality.ratio('n_right', 'n_answers') }} as accuracy,
    n_answers >= {{ limits.suspect_min_answers }} and n_rival > n_right as is_suspect,
    n_answers >= {{ limits.too_easy_min_answers }} and n_right = n_answers as is_too_easy,
    coalesce(
        n_repeats >= {{ limits.overexposed_min_repeats }}
        and n_repeats >= {{ limits.overexposed_repeat_share }} * n_answers,
        false
    ) as is_overexposed
from scored
left join repeats using (task_key)
