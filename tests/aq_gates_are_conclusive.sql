-- Warns for each gate that did not pass and yet lets the build go on: inconclusive, or a built-in limit.
{{ config(severity='warn', tags=['aq', 'aq_gates'], meta=annotation_quality.settings_digest()) }}

select *
from {{ ref('aq_gates') }}
where is_tested and is_decisive and status != 'pass' and not {{ annotation_quality.gate_blocks() }}
