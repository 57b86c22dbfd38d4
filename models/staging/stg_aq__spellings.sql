-- One row per project and pair of label and control label as written. Labels are cleaned here, not row by
-- row.
select
    project,
    label,
    control_label,
    layout,
    count(*) as n_rows,
    count(*) - count(set_aside_as) as n_usable,
    min(fault) as fault,
    min(unknown_status) as unknown_status
from {{ ref('stg_aq__rows') }}
group by project, label, control_label, layout
