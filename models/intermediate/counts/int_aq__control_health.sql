-- One row per control task: how the crowd does on it.
{% set aq = annotation_quality %}
{% set limits, has_scales = aq.limits(), aq.uses_kinds('is_choice', false) %}
with
    counted as (
        select question_key, task_key, label_key, control_key, count(*) as n
        from {{ aq.control_answers() }} as answers
        group by question_key, task_key, label_key, control_key
    ),

    scored as (
        select
            question_key,
            task_key,
            {{ aq.lowest_key_with_most('control_key', 'n') }} as control_key,
            {{ aq.lowest_key_with_most('label_key', 'n') }} as commonest_key,
            cast(sum(n) as bigint) as n_answers,
            sum(case when label_key = control_key then n else 0 end) as n_right,
            max(case when label_key = control_key then 0 else n end) as n_rival
        from counted
        group by question_key, task_key
    ),

    {% if has_scales %}
        positions as (
            select label_key, position
            from {{ aq.keyed_labels() }} as labels
            where position is not null and not {{ aq.is_choice() }}
        ),

        spreads as (
            select question_key, stddev_pop(position) as spread
            from {{ ref('stg_aq__answers') }} as answers
            inner join positions on answers.label_key = positions.label_key
            where outcome in ('vote', 'control')
            group by question_key
        ),

        -- A neighbouring rating is often commoner than a sound control's own.
        rated as (
            select
                task_key,
                {{ aq.rounded('abs(avg(given.position - truth.position)) - greatest(max(spread), %s * stddev_pop(given.position))' % limits.suspect_rating_gap) }}
                > 0 as is_far_off
            from {{ aq.control_answers() }} as answers
            inner join positions as given on answers.label_key = given.label_key
            inner join positions as truth on answers.control_key = truth.label_key
            inner join spreads on answers.question_key = spreads.question_key
            group by task_key
        ),
    {% endif %}

    repeats as (
        select task_key, count(*) as n_repeats
        from {{ ref('stg_aq__repeats') }}
        where outcome = 'control_repeat'
        group by task_key
    )

select
    question_key,
    task_key,
    task_id,
    control_key,
    commonest_key,
    n_answers,
    coalesce(n_repeats, 0) as n_repeats,
    {{ aq.ratio('n_right', 'n_answers') }} as accuracy,
    n_answers >= {{ limits.suspect_min_answers }}
    and case
        {% if has_scales %} when is_far_off is not null then is_far_off {% endif %}
        when {{ aq.is_choice() }}
        then n_rival > n_right
        -- Among many sets, one can lead by chance.
        else 2 * n_rival > n_answers
    end as is_suspect,
    n_answers >= {{ limits.too_easy_min_answers }} and n_right = n_answers as is_too_easy,
    coalesce(
        n_repeats >= {{ limits.overexposed_min_repeats }}
        and n_repeats >= {{ limits.overexposed_repeat_share }} * n_answers,
        false
    ) as is_overexposed
from scored
inner join {{ ref('stg_aq__tasks') }} as tasks using (task_key)
left join repeats using (task_key)
{% if has_scales %} left join rated using (task_key) {% endif %}
