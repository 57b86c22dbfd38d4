-- Fails for each limit of aq_gates that is missed, and each refused delivery. It waits for the last mart, so
-- that a failure skips none.
-- depends_on: {{ ref('aq_scorecard') }}
{% set aq = annotation_quality %}
{{ aq.config_with_settings(severity='error', tags=['aq', 'aq_gates']) }}
{% set rows = "select project, question, {} as part, gate, value, ci_low, ci_high, threshold, status from {} where " ~ aq.gate_blocks() %}
{# With a ref(), dbt would also run this test in a build of the queues alone. #}
{% set judged = aq.built_relation('int_aq__gates') if execute %}
{% set refused = ' union all ' ~ rows.format('delivery', "(select * from %s where part = 'deliveries') as own" % judged.render()) ~ " or is_tested and status = 'fail'" if judged %}
{{ aq.failing_rows(rows.format('period', ref('aq_gates')) ~ (refused or '')) }}
