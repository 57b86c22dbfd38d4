-- One row per problem with the inputs, with a message that names the cause and the fix.
-- `project` or `question` is NULL for one that concerns them all.
-- An error stops the build here, before any mart is replaced. A doubt blocks a pass, a warning only warns,
-- and a hint is only printed.
-- It waits for all readers of stg_aq__rows, so that its hook sees a file that changed under any of them.
{{ config(post_hook='{{ annotation_quality.stop_on_input_errors(this) }}') }}

with
    found as (
        {% for subject in ['row', 'id', 'label', 'spelling', 'expert', 'optional_input'] + ['form'] * annotation_quality.has_form() %}
            select project, question, code, severity, n_rows, message
            from {{ ref('stg_aq__' ~ subject ~ '_problems') }} {{ 'union all' if not loop.last }}
        {% endfor %}
    )

select
    project,
    question,
    code,
    severity,
    cast(n_rows as bigint) as n_rows,
    message,
    {{ annotation_quality.is_accepted('code') }} as is_accepted,
    severity = 'doubt' and not {{ annotation_quality.is_accepted('code') }} as blocks_pass
from found
