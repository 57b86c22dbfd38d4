-- One row per problem with the inputs: its severity, and a message that names the cause and the fix. An error
-- stops the build here, before any mart is replaced.
{{ config(post_hook='{{ annotation_quality.stop_on_input_errors(this) }}') }}

select severity, message
from {{ ref('stg_aq__row_problems') }}
union all
select severity, message
from {{ ref('stg_aq__label_problems') }}
union all
select severity, message
from {{ ref('stg_aq__optional_input_problems') }}
