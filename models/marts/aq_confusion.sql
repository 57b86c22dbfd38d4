-- One row per project, period, comparison and confusion cell that is not empty.
select
    periods.project,
    periods.period,
    periods.period_start,
    cells.comparison,
    reference.label as reference_label,
    assigned.label as assigned_label,
    cells.n
from {{ ref('int_aq__period_cells') }} as cells
inner join {{ ref('int_aq__periods') }} as periods on cells.period_key = periods.period_key
inner join {{ ref('int_aq__labels') }} as reference on cells.reference_key = reference.label_key
inner join {{ ref('int_aq__labels') }} as assigned on cells.assigned_key = assigned.label_key
