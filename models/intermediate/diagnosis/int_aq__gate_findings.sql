-- One row per scope and finding on its gates and its status.
with
    gates as (
        select
            *,
            case
                comparison
                {% for name, needs in annotation_quality.catalogue().needs.items() %}
                    when '{{ name }}' then '{{ needs }}'
                {% endfor %}
            end as needs
        from {{ ref('int_aq__gates') }}
    ),

    listed as (
        select
            scope_key,
            max(
                case when gate = 'max_age_days' and status = 'fail' then cast(value as integer) end
            ) as days_stale,
            {{ annotation_quality.joined("case when is_decisive and status = 'fail' then gate end", ', ', 'gate') }}
            as failed_gates,
            {{ annotation_quality.any_true() }} (status = 'fail' and not is_built_in) as fails_own_limit,
            {{ annotation_quality.joined("case when not is_decisive and status = 'fail' and (measured_as != 'ordered' or gate = 'ordinal_alpha') then gate end", ', ', 'gate') }}
            as outranked_gates,
            {{ annotation_quality.joined("case when value is null then gate || ' (' || null_reason || ')' end", ', ', 'gate') }}
            as unmeasured_gates,
            {{ annotation_quality.joined("case when is_decisive and status = 'inconclusive' and value is not null then gate end", ', ', 'gate') }}
            as open_gates
        from gates
        group by scope_key
    ),

    needed as (
        select scope_key, {{ annotation_quality.joined('needs', ' and more ', 'needs') }} as needs
        from
            (
                select distinct scope_key, needs
                from gates
                where is_decisive and status = 'inconclusive' and value is not null
            ) as open_needs
        group by scope_key
    ),

    judged as (
        select *
        from {{ ref('int_aq__statuses') }} as statuses
        inner join
            (select scope_key, is_thin, is_one_answer from {{ ref('int_aq__scope_figures') }}) as figures
            using (scope_key)
        left join listed using (scope_key)
        left join needed using (scope_key)
    ),

    recent_failures as (
        select
            whole.scope_key,
            {{ annotation_quality.joined('periods.period', ' and ', 'periods.period_number') }} as periods
        from {{ ref('int_aq__scopes') }} as periods
        inner join judged on periods.scope_key = judged.scope_key
        inner join
            {{ ref('int_aq__scopes') }} as whole
            on periods.question_key = whole.question_key
            and whole.is_whole_project
        where periods.is_recent and judged.status = 'fail'
        group by whole.scope_key
    )

select
    scope_key,
    'stale_data' as code,
    'The newest vote is ' || days_stale || ' days old.' as diagnosis,
    'Check that new labels still arrive.' as advice
from judged
where days_stale is not null
union all
select
    scope_key,
    'input_in_doubt',
    'The input may not have been read as you mean it (' || blocking_codes || '), so it cannot pass.',
    'Follow the messages in aq_input_warnings or, if the reading is right, list the codes in aq_accept_warnings.'
from judged
where blocking_codes is not null
union all
select
    scope_key,
    'latest_period_fails',
    'The newest work fails, in ' || periods || '.',
    'Hold those labels back. To test the latest period in the build, set aq_gate_period: latest.'
from recent_failures
inner join judged using (scope_key)
where status != 'fail'
union all
select
    scope_key,
    'failed_gate',
    'Misses the limit: ' || failed_gates || '.',
    'Hold the labels back until that is explained.' || case
        when fails_own_limit
        then ''
        else ' A built-in limit does not fail the build; to make it, set the limit in aq_gates.'
    end
from judged
where status = 'fail'
union all
select
    scope_key,
    'audit_outranks_agreement',
    'Agreement misses its built-in limit ('
    || outranked_gates
    || '), but the audit shows that the best labels meet theirs.',
    'Ship best_label, not the verdict.'
from judged
where outranked_gates is not null and status = 'pass'
union all
select
    scope_key,
    'unmeasured_gate',
    'A limit cannot be checked: ' || unmeasured_gates || '.',
    'Supply what it lacks, or drop it from aq_gates.'
from judged
where unmeasured_gates is not null
union all
select
    scope_key,
    'open_gate',
    'Not yet shown to meet the limit: ' || open_gates || '.',
    'More ' || needs || ' will narrow the intervals.'
from judged
where not is_thin and not is_one_answer and status != 'fail' and open_gates is not null
