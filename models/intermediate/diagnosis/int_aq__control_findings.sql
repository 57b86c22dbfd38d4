-- One row per scope and finding on its control tasks.
{% set limits = annotation_quality.limits() %}

with figures as (select * from {{ ref('int_aq__scope_figures') }})

select
    scope_key,
    'suspect_controls' as code,
    'The controls are suspect: the crowd contradicts '
    || n_suspect
    || ' of '
    || n_controls
    || '.' as diagnosis,
    'Check the control labels marked in aq_control_tasks before you judge any worker by them.' as advice
from figures
where n_suspect > 0 and n_suspect >= {{ limits.suspect_controls_share }} * n_controls
union all
select
    scope_key,
    'controls_too_easy',
    'Everyone gets most of the controls right, so they tell workers apart poorly.',
    'Replace some with harder ones.'
from figures
where n_too_easy > {{ limits.too_easy_controls_share }} * n_controls
union all
select
    scope_key,
    'controls_overexposed',
    'The same workers meet ' || n_overexposed || ' controls again and again.',
    'Rotate the controls.'
from figures
where n_overexposed > {{ limits.overexposed_controls_share }} * n_controls
union all
select
    scope_key,
    'controls_unlike_tasks',
    'The classes of the controls do not resemble those of the real tasks.',
    'Read control scores per class, or rebalance the controls.'
from figures
where
    not is_thin
    and not is_one_answer
    and control_mix_distance > {{ limits.max_control_mix_distance }}
    and n_controls >= {{ limits.control_mix_min_controls }}
