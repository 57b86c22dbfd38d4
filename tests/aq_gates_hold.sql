-- Fails for each limit of aq_gates that is missed. It waits for the last mart, so that a failure skips none.
-- depends_on: {{ ref('aq_scorecard') }}
{{ annotation_quality.config_with_settings(severity='error', tags=['aq', 'aq_gates']) }}

{{ annotation_quality.failing_rows('select * from ' ~ ref('aq_gates') ~ ' where ' ~ annotation_quality.gate_blocks()) }}
