-- One row per project and pair of label and control label as written, so that each is cleaned only once.
select
    project,
    label,
    control_label,
    layout,
    count(*) - count(set_aside_as) as n_usable,
    bool_or(is_round_overruled) as is_round_overruled,
    min(fault) as fault,
    min(unknown_status) as unknown_status
from {{ ref('stg_aq__rows') }}
group by project, label, control_label, layout
