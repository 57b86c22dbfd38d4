-- One row per scope with a gate: the worst status of its gates.
select
    scope_key,
    case
        when bool_or(status = 'fail')
        then 'fail'
        when bool_and(status = 'pass')
        then 'pass'
        else 'inconclusive'
    end as status
from {{ ref('int_aq__gates') }}
group by scope_key
