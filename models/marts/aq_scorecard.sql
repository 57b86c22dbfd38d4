-- One row per project, question and period: the headline metrics side by side, the status and the diagnosis.
-- It waits for the marts that explain it, which the tests and the printed summary read.
-- depends_on: {{ ref('aq_metrics') }}, {{ ref('aq_gates') }}, {{ ref('aq_changes') }}
-- depends_on: {{ ref('aq_workers') }}, {{ ref('aq_confusion') }}, {{ ref('aq_input_report') }}
-- depends_on: {{ ref('aq_input_warnings') }}, {{ ref('aq_judges') }}, {{ ref('aq_judge_labels') }}, {{ ref('aq_rankings') }}
with
    findings as (
        select
            scope_key,
            {{ annotation_quality.joined('code', ',', 'place, code') }} as codes,
            {{ annotation_quality.joined('diagnosis', ' ', 'place, code') }} as diagnosis,
            {{ annotation_quality.joined('advice', ' ', 'place, code') }} as advice
        from ({{ annotation_quality.all_findings() }}) as found
        group by scope_key
    )

select
    scopes.project,
    scopes.period,
    scopes.period_start,
    scopes.period_number,
    statuses.status,
    scopes.is_tested,
    scopes.n_tasks,
    scopes.n_votes,
    scopes.n_control,
    {% for name in annotation_quality.headline_metrics() %} figures.{{ name }}, {% endfor %}
    figures.control_mix_distance,
    scopes.data_through,
    coalesce(findings.diagnosis, 'No sign of trouble.') as diagnosis,
    coalesce(findings.advice, 'Carry on, and read the spot_check queue now and then.') as advice,
    findings.codes as finding_codes,
    statuses.evidence,
    latest.period as latest_period,
    latest_statuses.status as latest_status,
    scopes.question,
    case when scopes.measured_as = 'pairwise' then 'pairwise' else scopes.kind end as kind
from {{ ref('int_aq__scopes') }} as scopes
inner join {{ ref('int_aq__scope_figures') }} as figures on scopes.scope_key = figures.scope_key
left join findings on scopes.scope_key = findings.scope_key
inner join {{ ref('int_aq__statuses') }} as statuses on scopes.scope_key = statuses.scope_key
left join
    {{ ref('int_aq__scopes') }} as latest
    on scopes.question_key = latest.question_key
    and scopes.is_whole_project
    and latest.is_latest
left join {{ ref('int_aq__statuses') }} as latest_statuses on latest.scope_key = latest_statuses.scope_key
