-- Fails for each limit of aq_gates that is missed. It waits for the last mart, so that a failure skips none.
-- depends_on: {{ ref('aq_scorecard') }}
{{ config(severity='error', tags=['aq', 'aq_gates'], meta=annotation_quality.settings_digest()) }}

{{ annotation_quality.armed('select * from ' ~ ref('aq_gates') ~ ' where ' ~ annotation_quality.gate_blocks()) }}
