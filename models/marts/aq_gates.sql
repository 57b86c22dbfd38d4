-- One row per project, period and gate.
{{ config(meta=annotation_quality.settings_digest(), post_hook='{{ annotation_quality.withdraw_old_passes(this) }}') }}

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
    gates.is_decisive
from {{ ref('int_aq__gates') }} as gates
inner join {{ ref('int_aq__scopes') }} as scopes on gates.scope_key = scopes.scope_key
