-- One row per project, question, period and gate.
{{ annotation_quality.config_with_settings(post_hook='{{ annotation_quality.withdraw_old_passes(this) }}') }}

select
    {{ annotation_quality.columns('scopes', 'project period period_start is_tested question') }},
    {{ annotation_quality.columns('gates', 'gate value ci_low ci_high threshold status null_reason') }},
    {{ annotation_quality.columns('gates', 'is_built_in is_decisive is_upper_limit') }}
from {{ annotation_quality.part('int_aq__gates', 'gates') }} as gates
inner join {{ ref('int_aq__scopes') }} as scopes on gates.scope_key = scopes.scope_key
