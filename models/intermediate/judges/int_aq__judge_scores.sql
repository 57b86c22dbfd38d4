-- One row per scope, model and reference: the model's scores beside a person's on the same tasks, and
-- whether it can stand in for one. A skill is kappa, or on a scale the correlation with the reference.
{% set limits = annotation_quality.limits() %}
{% set keys = 'scope_key, worker_key, reference' %}
{% set whole = 'over (partition by ' ~ keys ~ ')' %}

with
    tasks as (
        select
            *,
            {% for side in ['model', 'reference'] %}
                {% set value = annotation_quality.rounded(side ~ '_value') %}
                case
                    when model_value + reference_value is not null
                    then
                        rank() over (partition by {{ keys }} order by {{ value }} nulls last)
                        + 0.5
                        * cast(
                            count(*) over (
                                partition by {{ keys }}, {{ value }}
                            ) as {{ annotation_quality.double() }}
                        )
                end as {{ side }}_rank{{ ',' if not loop.last }}
            {% endfor %}
        from {{ annotation_quality.in_all_scopes(ref('int_aq__judged_tasks'), is_per_task=false) }} as scoped
    ),

    {% set paired = 'avg(case when human_score is not null then %s end)' %}
    summed as (
        select
            {{ keys }},
            count(*) as n,
            count(human_score) as n_paired,
            avg(model_score) as accuracy,
            var_pop(model_score) as accuracy_variance,
            avg(human_score) as human_accuracy,
            avg(model_score - human_score) as difference,
            var_pop(model_score - human_score) as difference_variance,
            {{ annotation_quality.ratio('count(case when model_key = verdict_key then 1 end)', 'count(verdict_key)') }}
            as verdict_agreement,
            avg(model_value - reference_value) as leniency,
            stddev_pop(model_value - reference_value) / sqrt(greatest(count(*) - 1, 1)) as leniency_error,
            avg(abs(model_value - reference_value)) as mae,
            stddev_pop(reference_value) as spread,
            {{ annotation_quality.correlation('avg(%s)', 'model_rank', 'reference_rank') }} as spearman,
            {{ annotation_quality.correlation(paired, 'model_value', 'reference_value', other_square='reference_square') }}
            as model_correlation,
            {{ annotation_quality.correlation(paired, 'human_value', 'reference_value', 'human_product', 'human_square', 'reference_square') }}
            as human_correlation
        from tasks
        group by {{ keys }}
    ),

    classes as (
        select
            *,
            n_reference / sum(n_reference) {{ whole }} as reference_share,
            n_assigned / sum(n_assigned) {{ whole }} as assigned_share
        from ({{ annotation_quality.class_scores(ref('int_aq__judge_cells'), keys) }}) as counted
    ),

    chances as (
        select
            {{ keys }},
            sum(reference_share * assigned_share) as chance,
            sum(reference_share * reference_share) as human_chance,
            {{ annotation_quality.cohen_kappa() }} as kappa
        from classes
        group by {{ keys }}
    ),

    -- How much a task in each cell moves kappa (Fleiss, Cohen and Everitt).
    pulls as (
        select
            cells.scope_key,
            cells.worker_key,
            cells.reference,
            cells.n,
            case when reference_key = assigned_key then 1 else 0 end
            - (1 - kappa) * (truth.assigned_share + given.reference_share) as pull
        from {{ ref('int_aq__judge_cells') }} as cells
        inner join chances using ({{ keys }})
        {% for name, key in [('truth', 'reference_key'), ('given', 'assigned_key')] %}
            inner join
                classes as {{ name }}
                on cells.scope_key = {{ name }}.scope_key
                and cells.worker_key = {{ name }}.worker_key
                and cells.reference = {{ name }}.reference
                and cells.{{ key }} = {{ name }}.label_key
        {% endfor %}
    ),

    -- Half an imagined miss keeps two cases of a rare class from making kappa look certain.
    spreads as (
        select
            {{ keys }},
            abs(sum(n * pull * pull) / sum(n) - power(sum(n * pull) / sum(n), 2))
            + {{ annotation_quality.ratio(0.5, 'sum(n)') }} as variance
        from pulls
        group by {{ keys }}
    ),

    scores as (
        select * from summed inner join chances using ({{ keys }}) inner join spreads using ({{ keys }})
    ),

    estimates as (
        select
            {{ keys }},
            'difference' as metric,
            difference as value,
            n_paired as n,
            difference_variance as variance
        from scores
        union all
        -- Stretched to the range of the others.
        select {{ keys }}, 'accuracy', 2 * accuracy - 1, n, 4 * accuracy_variance
        from scores
        union all
        select {{ keys }}, 'kappa', kappa, n, variance / nullif(power(1 - chance, 2), 0)
        from scores
        union all
        -- Bonett and Wright's variance.
        select
            {{ keys }},
            'spearman',
            spearman,
            n,
            (1 + spearman * spearman / 2) * power(1 - spearman * spearman, 2)
        from scores
    ),

    ends as (
        select
            {{ keys }}
            {% for metric in ['difference', 'accuracy', 'kappa', 'spearman'] %}
                {% for end in ['low', 'high'] %}
                    ,
                    max(
                        case
                            when metric = '{{ metric }}'
                            then {{ '(ci_%s + 1) / 2' % end if metric == 'accuracy' else 'ci_' ~ end }}
                        end
                    ) as {{ metric }}_{{ end }}
                {% endfor %}
            {% endfor %}
        from
            (
                {{ annotation_quality.with_mean_interval('(select * from estimates where value is not null) as known', lowest=-1) }}
            ) as bounded
        group by {{ keys }}
    ),

    skills as (
        select
            *,
            {{ annotation_quality.confidence_z() }} * leniency_error as leniency_arm,
            -- A constant answer has no correlation, and no skill.
            {% for end in ['low', 'high'] %}
                case
                    when leniency is null
                    then kappa_{{ end }}
                    when spread > 1e-9
                    then coalesce(spearman_{{ end }}, 0)
                end as skill_{{ end }},
            {% endfor %}
            case
                when leniency is null
                then
                    (human_accuracy + difference - chance) / nullif(1 - chance, 0)
                    - (human_accuracy - human_chance) / nullif(1 - human_chance, 0)
                else coalesce(model_correlation, 0) - human_correlation
            end as lead_in_skill,
            case
                when leniency is null
                then (difference_high - difference_low) / 2 / nullif(1 - human_chance, 0)
                else
                    {{ annotation_quality.confidence_z() }}
                    * {{ annotation_quality.joint_arm('1 - power(coalesce(model_correlation, 0), 2)', '1 - power(human_correlation, 2)') }}
                    / sqrt(greatest(n_paired - 3, 1))
            end as lead_arm,
            n_paired >= {{ limits.thin_tasks }} as has_peer
        from scores
        left join ends using ({{ keys }})
    ),

    decided as (
        select
            *,
            case
                when n < {{ limits.thin_tasks }}
                then 'few'
                when skill_high < {{ limits.judge_min_skill }}
                then 'constant'
                when abs(leniency) - leniency_arm > {{ limits.notable_leniency }} * spread
                then 'lenient'
                when has_peer and lead_in_skill + lead_arm < -{{ limits.judge_margin }}
                then 'behind'
                when not has_peer and reference = 'expert' and skill_high < {{ limits.judge_good_skill }}
                then 'weak'
                when
                    skill_low < {{ limits.judge_min_skill }}
                    or abs(leniency) > {{ limits.notable_leniency }} * spread
                then 'open'
                when
                    has_peer
                    and skill_low is not null
                    and lead_in_skill - lead_arm >= -{{ limits.judge_margin }}
                then 'level'
                when not has_peer and skill_low >= {{ limits.judge_good_skill }}
                then 'good'
                else 'open'
            end as finding,
            -- The reference that gates, alerts and the summary use.
            row_number() over (
                partition by scope_key, worker_key
                order by
                    case
                        when n < {{ limits.evidence_min_audited }}
                        then 3
                        when reference = 'expert'
                        then 0
                        when reference = 'verdict'
                        then 1
                        else 2
                    end,
                    n desc,
                    reference
            )
            = 1 as is_main
        from skills
    )

select
    *,
    case
        when finding in ('level', 'good') then 'yes' when finding in ('few', 'open') then 'unclear' else 'no'
    end as can_stand_in,
    case
        finding
        when 'few'
        then 'Only ' || n || ' of its answers can be checked.'
        when 'constant'
        then 'It is hardly better than one constant answer.'
        when 'lenient'
        then
            'It rates '
            || {{ annotation_quality.figure('abs(leniency)') }}
            || case when leniency > 0 then ' higher' else ' lower' end
            || ' than the reference.'
        when 'behind'
        then 'It is clearly further from the reference than a person is.'
        when 'weak'
        then 'It clearly disagrees with the experts too often.'
        when 'level'
        then 'It is about as close to the reference as a person is, or closer.'
        when 'good'
        then 'It agrees well with the reference.'
        else
            case
                when has_peer
                then 'It is not yet shown to match a person. More checked tasks will tell.'
                else
                    'It is not yet shown to agree well. Give some of its tasks to a second person or an expert.'
            end
    end as stand_in_reason
from decided
