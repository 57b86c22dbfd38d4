-- One row per scope, model and reference: the model's accuracy beside a human's on the same tasks.
with
    judged as (
        select
            verdicts.period_key,
            verdicts.task_key,
            verdicts.round,
            verdicts.n_votes as n_task_votes,
            verdicts.verdict_key,
            verdicts.audit_key,
            models.worker_key,
            models.label_key as model_key
        from {{ ref('stg_aq__outcomes') }} as models
        inner join
            {{ ref('int_aq__verdicts') }} as verdicts
            on models.task_key = verdicts.task_key
            and verdicts.is_as_submitted
        where
            models.outcome = 'model_vote'
            and models.round = 1
            and {{ annotation_quality.is_choice('models.question_key') }}
    ),

    counts as (
        select task_key, label_key, n_votes
        from {{ ref('int_aq__task_labels') }} as counted
        inner join (select distinct task_key, round from judged) as wanted using (task_key, round)
    ),

    -- Each human vote is held out in turn. The labels that then lead share the verdict.
    remaining as (
        select
            held.task_key,
            held.label_key as held_key,
            held.n_votes as n_held,
            others.label_key,
            rank() over (
                partition by held.task_key, held.label_key
                order by others.n_votes - case when others.label_key = held.label_key then 1 else 0 end desc
            ) as place
        from counts as held
        inner join counts as others on held.task_key = others.task_key
    ),

    leaders as (
        select
            task_key,
            held_key,
            label_key,
            cast(n_held as {{ annotation_quality.double() }})
            / count(*) over (partition by task_key, held_key) as n_credited
        from remaining
        where place = 1
    ),

    {% set keys = 'judged.period_key, judged.task_key, judged.worker_key' %}
    tasks as (
        select
            {{ keys }},
            'verdict' as reference,
            sum(
                case when leaders.label_key = model_key then n_credited / n_task_votes else 0 end
            ) as model_score,
            sum(
                case when leaders.label_key = held_key then n_credited / n_task_votes else 0 end
            ) as human_score,
            max(case when model_key = verdict_key then 1 else 0 end) as is_verdict
        from judged
        inner join leaders on judged.task_key = leaders.task_key
        where n_task_votes > 1
        group by {{ keys }}
        union all
        select
            {{ keys }},
            'expert',
            case when model_key = audit_key then 1 else 0 end,
            {{ annotation_quality.ratio('coalesce(counts.n_votes, 0)', 'n_task_votes') }},
            case when model_key = verdict_key then 1 else 0 end
        from judged
        left join counts on judged.task_key = counts.task_key and judged.audit_key = counts.label_key
        where audit_key is not null
    ),

    differences as (
        select
            scope_key,
            worker_key,
            reference,
            count(*) as n,
            avg(model_score) as accuracy,
            avg(human_score) as human_accuracy,
            avg(cast(is_verdict as {{ annotation_quality.double() }})) as verdict_agreement,
            avg(model_score - human_score) as value,
            var_pop(model_score - human_score) as variance
        from {{ annotation_quality.in_scopes('tasks') }} as scoped
        group by scope_key, worker_key, reference
    )

    {{ annotation_quality.with_mean_interval('differences', lowest=-1) }}
