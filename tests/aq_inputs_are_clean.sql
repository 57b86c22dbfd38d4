-- Warns for each doubt about the inputs. The printed summary shows the messages.
{{ config(severity='warn', tags=['aq']) }}

select *
from {{ ref('stg_aq__problems') }}
where severity in ('warning', 'doubt') and not is_accepted
