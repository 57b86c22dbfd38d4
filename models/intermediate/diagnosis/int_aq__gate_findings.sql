-- One row per scope and finding on its gates.
with
    listed as (
        select
            scope_key,
            max(
                case when gate = 'max_age_days' and status = 'fail' then cast(value as integer) end
            ) as days_stale,
            {{ annotation_quality.joined("case when status = 'fail' then gate end", ', ', 'gate') }}
            as failed_gates,
            {{ annotation_quality.joined("case when value is null then gate || ' (' || null_reason || ')' end", ', ', 'gate') }}
            as unmeasured_gates,
            {{ annotation_quality.joined("case when status = 'inconclusive' and value is not null then gate end", ', ', 'gate') }}
            as open_gates
        from {{ ref('int_aq__gates') }}
        group by scope_key
    )

select
    scope_key,
    'stale_data' as code,
    'The newest vote is ' || days_stale || ' days old.' as diagnosis,
    'Check that new labels still arrive.' as advice
from listed
where days_stale is not null
union all
select
    scope_key,
    'failed_gate',
    'Misses the limit: ' || failed_gates || '.',
    'Hold the labels back until that is explained.'
from listed
where failed_gates is not null
union all
select
    scope_key,
    'unmeasured_gate',
    'A limit cannot be checked: ' || unmeasured_gates || '.',
    'Supply what it lacks, or drop it from aq_gates.'
from listed
where unmeasured_gates is not null
union all
select
    scope_key,
    'open_gate',
    'Not yet shown to meet the limit: ' || open_gates || '.',
    'More tasks will narrow the intervals.'
from listed
inner join {{ ref('int_aq__scope_figures') }} as figures using (scope_key)
where not is_thin and not is_one_answer and failed_gates is null and open_gates is not null
