-- Warns, or fails with aq_strict, for each doubt about the input that blocks a pass.
-- depends_on: {{ ref('aq_scorecard') }}
{{ annotation_quality.config_with_settings(severity='error' if annotation_quality.setting('aq_strict') else 'warn', tags=['aq', 'aq_gates']) }}

{% set doubts = 'select * from ' ~ ref('aq_input_warnings') ~ ' where blocks_pass' %}
{{ annotation_quality.failing_rows(doubts) if annotation_quality.setting('aq_strict') else doubts }}
