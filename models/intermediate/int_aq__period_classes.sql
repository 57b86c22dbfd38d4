-- One row per period and class of its project.
{{ config(materialized='view') }}

select periods.period_key, labels.label_key, labels.scale_rank
from {{ ref('int_aq__periods') }} as periods
inner join
    {{ ref('int_aq__labels') }} as labels on periods.project_key = labels.project_key and labels.is_class
