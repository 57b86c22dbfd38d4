-- One row per task and round of a question of spans: its verdict and its best answer.
{{ config(enabled=annotation_quality.uses_kind('spans')) }}

with
    chosen as (
        select
            task_key,
            round,
            {% for side in ['verdict', 'best'] %}
                '['
                || {{ annotation_quality.joined('case when is_%s then %s end' % (side, annotation_quality.span_text('span_start', 'span_end', 'label')), ',', 'span_start, span_end, label_key') }}
                || ']' as {{ side }},
            {% endfor %}
            {{ annotation_quality.any_true() }} (is_tie) as is_tie,
            min(task_probability) as probability
        from {{ ref('int_aq__span_fit') }} as fit
        inner join {{ ref('int_aq__labels') }} as labels using (label_key)
        group by task_key, round
    ),

    tasks as (
        select
            task_key,
            round,
            verdict,
            best,
            is_tie,
            is_known,
            -- Nothing shows how often all workers miss a span, so a task without a mark has no probability.
            case when round = 1 then case when is_known then 1 else probability end end as probability
        from
            (
                select task_key, round, {{ annotation_quality.any_true() }} (is_known) as is_known
                from {{ ref('int_aq__span_answers') }}
                where not is_control and round > 0
                group by task_key, round
            ) as answered
        left join chosen using (task_key, round)
    )

select
    task_key,
    round,
    coalesce(verdict, '(none)') as verdict,
    coalesce(is_tie, false) as is_tie,
    case when round = 1 then coalesce(best, '(none)') end as best_label,
    probability as best_probability,
    {% for name in ['mean_value', 'best_value', 'best_value_error'] %}
        cast(null as {{ annotation_quality.double() }}) as {{ name }},
    {% endfor %}
    case when not is_known then 1 - probability end as doubt
from tasks
