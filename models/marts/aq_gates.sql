-- One row per project, question, period and gate.
{{ annotation_quality.config_with_settings(post_hook='{{ annotation_quality.withdraw_old_passes(this) }}') }}

select
    scopes.project,
    scopes.period,
    scopes.period_start,
    gates.gate,
    gates.value,
    gates.ci_low,
    gates.ci_high,
    gates.threshold,
    gates.status,
    gates.null_reason,
    gates.is_built_in,
    scopes.is_tested,
    gates.is_decisive,
    scopes.question,
    gates.is_upper_limit
from {{ ref('int_aq__gates') }} as gates
inner join {{ ref('int_aq__scopes') }} as scopes on gates.scope_key = scopes.scope_key
