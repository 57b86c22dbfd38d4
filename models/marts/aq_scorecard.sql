-- One row per project, question and period: the headline metrics side by side, the status and the diagnosis.
-- It waits for the marts that explain it, which the tests and the printed summary read.
-- depends_on: {{ ref('aq_metrics') }}, {{ ref('aq_gates') }}, {{ ref('aq_changes') }}
-- depends_on: {{ ref('aq_deliveries') }}, {{ ref('aq_workers') }}, {{ ref('aq_confusion') }}, {{ ref('aq_input_report') }}
-- depends_on: {{ ref('aq_input_warnings') }}, {{ ref('aq_judges') }}, {{ ref('aq_judge_labels') }}, {{ ref('aq_rankings') }}, {{ ref('aq_systems') }}
select
    {{ annotation_quality.columns('scopes', 'project period period_start period_number is_tested') }},
    {{ annotation_quality.columns('scopes', 'n_tasks n_votes n_control data_through question kind') }},
    {{ annotation_quality.columns('cards', 'status control_mix_distance diagnosis advice finding_codes reason remarks') }},
    {{ annotation_quality.columns('cards', 'evidence latest_period latest_status decided_by n_to_check leaders is_held error_rates') }},
    {{ annotation_quality.columns('cards', annotation_quality.headline_metrics() | join(' ')) }},
    scopes.read_at as built_at
from {{ annotation_quality.part('int_aq__review', 'cards') }} as cards
inner join {{ ref('int_aq__scopes') }} as scopes on cards.scope_key = scopes.scope_key
