-- Fails for each limit of aq_gates that is missed, and each refused delivery. It waits for the last mart, so
-- that a failure skips none.
-- depends_on: {{ ref('aq_scorecard') }}
{% set aq = annotation_quality %}
{{ aq.config_with_settings(severity='error', tags=['aq', 'aq_gates']) }}
{% set rows = "select project, question, {} as part, gate, value, ci_low, ci_high, threshold, status from {} where " ~ aq.gate_blocks() %}
{{ aq.failing_rows(rows.format('period', ref('aq_gates')) ~ ' union all ' ~ rows.format('delivery', aq.part('int_aq__gates', 'deliveries') ~ ' as own') ~ " or is_tested and status = 'fail'") }}
