-- Warns for each gate that did not pass and yet lets the build go on: inconclusive, or a built-in limit.
{{ annotation_quality.config_with_settings(severity='warn', tags=['aq', 'aq_gates']) }}

select *
from {{ ref('aq_gates') }}
where is_tested and is_decisive and status != 'pass' and not {{ annotation_quality.gate_blocks() }}
