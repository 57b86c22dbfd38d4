-- Warns for each project whose newest work fails, although the period that is tested does not.
{{ annotation_quality.config_with_settings(severity='warn', tags=['aq', 'aq_gates']) }}

select project, question, latest_period, diagnosis
from {{ ref('aq_scorecard') }}
where is_tested and finding_codes like '%latest_period_fails%'
