-- Warns for each project whose newest work fails, although the period that is tested does not.
{{ config(severity='warn', tags=['aq', 'aq_gates'], meta=annotation_quality.settings_digest()) }}

select project, latest_period, diagnosis
from {{ ref('aq_scorecard') }}
where is_tested and finding_codes like '%latest_period_fails%'
