-- One row per question and pair of label and control label as written, so that each is cleaned only once.
select
    project,
    question,
    label,
    control_label,
    layout,
    count(*) - count(set_aside_as) as n_usable,
    count(case when is_round_overruled then 1 end) as n_round_overruled,
    count(unknown_status) as n_unknown_status,
    min(fault) as fault,
    min(doubt) as doubt,
    min(unknown_status) as unknown_status
from {{ ref('stg_aq__rows') }}
group by project, question, label, control_label, layout
