-- Warns, or fails with aq_fail_on_alert, for each alert in a project's latest complete period or after it.
-- depends_on: {{ ref('aq_scorecard') }}
{{ annotation_quality.config_with_settings(severity='error' if annotation_quality.setting('aq_fail_on_alert') else 'warn', tags=['aq', 'aq_gates']) }}

{% set alerts = 'select * from ' ~ ref('aq_changes') ~ ' where is_alert and is_recent' %}
{{ annotation_quality.failing_rows(alerts) if annotation_quality.setting('aq_fail_on_alert') else alerts }}
