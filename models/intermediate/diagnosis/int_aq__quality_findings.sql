-- One row per scope and finding on accuracy and agreement.
{% set limits = annotation_quality.limits() %}

with
    gate_limits as (
        select
            question_key
            {% for name in ['shipped_accuracy', 'control_accuracy', 'expert_accuracy', 'fleiss_kappa', 'ordinal_alpha', 'longitudinal_kappa'] %}
                , max(case when name = '{{ name }}' then threshold end) as {{ name }}_limit
            {% endfor %}
        from {{ ref('int_aq__gate_limits') }}
        group by question_key
    ),

    judged as (
        select
            *,
            {{ annotation_quality.is_low_accuracy('control_accuracy', limits) }} as is_low_on_controls,
            {{ annotation_quality.is_low_accuracy('expert_accuracy', limits) }} as is_low_on_experts,
            coalesce(
                {{ annotation_quality.rounded('control_accuracy') }} >= {{ limits.high_control_accuracy }}
                and control_accuracy_low >= {{ limits.high_control_accuracy_floor }},
                false
            ) as is_high_on_controls,
            coalesce(
                case
                    when measured_as = 'ordered'
                    then
                        {{ annotation_quality.rounded('ordinal_alpha') }}
                        < coalesce(ordinal_alpha_limit, {{ limits.low_kappa }})
                    else
                        {{ annotation_quality.rounded('fleiss_kappa') }}
                        < coalesce(fleiss_kappa_limit, {{ limits.low_kappa }})
                end
                and fleiss_kappa_n >= {{ limits.thin_tasks }},
                false
            ) as is_low_on_agreement,
            coalesce(
                {{ annotation_quality.rounded('mv_accuracy - control_accuracy_high') }} > 0
                and {{ annotation_quality.rounded('mv_accuracy') }} >= {{ limits.agreeing_mv_accuracy }}
                and {{ annotation_quality.rounded('fleiss_kappa') }} >= {{ limits.agreeing_kappa }},
                false
            ) as agrees_beyond_controls,
            coalesce(
                second_share < {{ limits.rare_class_share }}
                and percent_agreement >= {{ limits.rare_class_agreement }},
                false
            ) as has_rare_class,
            {{ annotation_quality.is_low_accuracy('shipped_accuracy', limits) }} as is_low_on_shipped
        from {{ ref('int_aq__scope_figures') }} as figures
        left join gate_limits using (question_key)
        inner join
            (select scope_key, evidence from {{ ref('int_aq__statuses') }}) as statuses using (scope_key)
        where not is_thin and not is_one_answer
    )

select
    scope_key,
    'one_answer' as code,
    'Everyone gave one and the same answer, so agreement says nothing about quality.' as diagnosis,
    'Check the form and the export, and add control tasks of the other classes.' as advice
from {{ ref('int_aq__scope_figures') }}
where is_one_answer
union all
select
    scope_key,
    'thin_evidence',
    'There is too little evidence to judge: fewer than {{ limits.thin_tasks }} tasks have several votes, a control label or an expert label.',
    'Collect more: give tasks to several reviewers, or add control tasks or expert labels.'
from {{ ref('int_aq__scope_figures') }}
where is_thin and (n_answers > 0 or n_judged is null)
union all
select
    scope_key,
    'only_models',
    'Only models have answered, so there are no figures about people.',
    'To test the models in the build, set a limit such as judge_accuracy in aq_gates.'
from {{ ref('int_aq__scope_figures') }}
where n_answers = 0 and n_judged > 0
union all
select
    scope_key,
    'crowd_against_controls',
    'Workers agree with each other more than with the control labels.',
    'Clarify the instructions, or check the controls.'
from judged
where is_low_on_controls and agrees_beyond_controls
union all
select
    scope_key,
    'low_control_accuracy',
    'Workers often miss the control tasks.',
    'Improve the guidelines, and train or qualify the workers.'
from judged
where is_low_on_controls and not agrees_beyond_controls
union all
select
    scope_key,
    'controls_easier_than_tasks',
    'Workers do well on controls but disagree on real tasks: the controls are too easy.',
    'Add harder controls, and cover the disputed cases in the guidelines.'
from judged
where is_low_on_agreement and not has_rare_class and is_high_on_controls and not is_low_on_controls
union all
select
    scope_key,
    'low_agreement',
    'Agreement beyond chance is low.',
    'Cover the disputed cases in the guidelines' || case
        when votes_per_task < {{ limits.few_votes }} then ', and use more reviewers per task.' else '.'
    end
from judged
where is_low_on_agreement and not has_rare_class and (is_low_on_controls or not is_high_on_controls)
union all
select
    scope_key,
    'low_expert_accuracy',
    'Experts often overrule the verdicts.',
    'Train the workers on the classes that aq_confusion shows mixed up.'
from judged
where is_low_on_experts
union all
select
    scope_key,
    'missed_class',
    'The verdicts miss '
    || {{ annotation_quality.percent('1 - missed_recall') }}
    || '% of the tasks that experts call "'
    || missed_label
    || '".',
    'Cover that class in the guidelines and the controls.'
from judged
where missed_label is not null
union all
select
    scope_key,
    'unstable_verdicts',
    'Tasks often get another verdict when they are annotated again.',
    'Check whether the guidelines or their reading changed before you compare periods.'
from judged
where longitudinal_kappa_high < coalesce(longitudinal_kappa_limit, {{ limits.low_longitudinal_kappa }})
union all
select
    scope_key,
    'many_ties',
    {{ annotation_quality.percent('tie_rate') }} || '% of the verdicts are ties.',
    'Add a reviewer to tied tasks.'
from judged
where tie_rate > {{ limits.max_tie_rate }}
union all
select
    scope_key,
    'low_shipped_accuracy',
    'Experts overrule '
    || {{ annotation_quality.percent('1 - shipped_accuracy') }}
    || '% of the best labels.',
    'Send out the relabel queue, and retrain the workers who are behind.'
from judged
where is_low_on_shipped
union all
select
    scope_key,
    'no_better_than_constant',
    'The best labels are hardly better than giving every task the commonest answer.',
    'Do not rely on their accuracy. Set a limit on the rarer classes, such as shipped_recall.'
from {{ ref('int_aq__scope_figures') }}
where is_like_constant
union all
select
    scope_key,
    'rare_class',
    'Workers agree '
    || {{ annotation_quality.percent('percent_agreement') }}
    || '% of the time, but little beyond chance, because "'
    || second_label
    || '" is rare, at '
    || {{ annotation_quality.percent('second_share') }}
    || '% of the verdicts, and they often disagree on it.',
    'Judge that class by its precision and recall against experts, and cover it in the guidelines.'
from judged
where is_low_on_agreement and has_rare_class
union all
select
    scope_key,
    'accuracy_unmeasured',
    'Accuracy is '
    || case when n_controlled + n_audited = 0 then 'unmeasured' else 'barely measured' end
    || ', so the status rests on agreement alone. Workers can agree on a wrong label.',
    'Have an expert label the expert_audit queue, or add control tasks.'
from judged
where evidence = 'agreement'
