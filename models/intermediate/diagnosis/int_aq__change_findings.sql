-- One row per scope with alerts: what moved and why, in words. The whole project tells of the recent ones,
-- and of earlier falls that never recovered.
with
    moves as (
        select
            changes.*,
            {{ annotation_quality.joined_texts(' ', ['changes.phrase', 'labels.label', "case when labels.label is null then '' else 'by ' end || 'the model ' || judges.worker_id",  "case when difference > 0 then 'rose' else 'fell' end"]) }}
            as move
        from {{ ref('int_aq__changes') }} as changes
        left join {{ ref('int_aq__labels') }} as labels on changes.label_key = labels.label_key
        left join {{ ref('stg_aq__workers') }} as judges on changes.judge_key = judges.worker_key
        where is_alert
    ),

    causes as (
        select
            period_key,
            scopes.period_number,
            is_recent,
            cause,
            {{ annotation_quality.any_true() }} (is_unrecovered) as is_unrecovered,
            {{ annotation_quality.joined('move', ', ', 'move') }}
            || ' in '
            || period
            || ' (cause: '
            || replace(cause, '_', ' ')
            || case
                when {{ annotation_quality.any_true() }} (is_from_overlap)
                then '; the votes per task changed'
                else ''
            end
            || ')' as story,
            {{ annotation_quality.any_true() }} (difference < 0 or is_level) as needs_action
        from moves
        inner join {{ ref('int_aq__scopes') }} as scopes on moves.scope_key = scopes.scope_key
        group by period_key, period, scopes.period_number, is_recent, cause
    )

select
    scope_key,
    'changed' as code,
    'Changed: '
    || {{ annotation_quality.joined("story || case when is_whole_project and is_unrecovered then ', and has not recovered' else '' end", '; ', 'period_number, cause') }}
    || '.' as diagnosis,
    coalesce(
        max(case when needs_action and cause = 'turnover' then 'Train and qualify the new workers.' end)
        || ' ',
        ''
    ) || coalesce(
        max(
            case
                when needs_action and cause = 'drift' then 'Go over the guidelines with the workers again.'
            end
        )
        || ' ',
        ''
    )
    || coalesce(
        max(
            case
                when needs_action and cause = 'class_mix'
                then 'Check where the tasks come from; a new class mix is not the fault of the workers.'
            end
        )
        || ' ',
        ''
    )
    || coalesce(
        max(
            case
                when needs_action and cause = 'judge'
                then 'Check whether the model, its prompt or its tasks changed.'
            end
        )
        || ' ',
        ''
    )
    || 'The figures are in aq_changes.' as advice
from {{ annotation_quality.in_scopes('causes') }} as scoped
where is_recent or is_unrecovered or not is_whole_project
group by scope_key
