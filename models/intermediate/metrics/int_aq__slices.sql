-- One row per slice value and headline metric that it has, set against the other values of its slice. The
-- rest is the mean of their figures, each weighed by its tasks.
{{ config(enabled=annotation_quality.slice_columns() | length > 0) }}
{% set limits = annotation_quality.limits() %}
{% set shown = [['votes', 'prevalence', none, false]] %}
{% for headline in annotation_quality.headline_metrics().values() %}
    {% do shown.append([headline.comparison, headline.metric, headline.title | lower, headline.role is not none]) %}
{% endfor %}

with
    counted as (
        select
            members.scope_key,
            members.question_key,
            project,
            slice,
            slice_value,
            coalesce(sum(votes.n), 0) as n_votes
        from {{ ref('stg_aq__slice_members') }} as members
        left join
            (
                select slice_key, count(*) as n
                from {{ ref('stg_aq__votes') }}
                where round = 1
                group by slice_key
            ) as votes
            on members.slice_key = votes.slice_key
        group by 1, 2, 3, 4, 5
    ),

    measured as (
        select
            counted.*,
            metrics.comparison,
            metrics.metric,
            metrics.label_key,
            shown.title,
            shown.shows_quality and metrics.label_key is null as shows_quality,
            value,
            n,
            ci_low,
            ci_high
        from counted
        inner join {{ ref('int_aq__metrics') }} as metrics on counted.scope_key = metrics.scope_key
        inner join
            (
                {{ annotation_quality.constant_rows({'comparison': 'string', 'metric': 'string', 'title': 'string', 'shows_quality': 'boolean'}, shown) }}
            ) as shown
            on metrics.comparison = shown.comparison
            and metrics.metric = shown.metric
        where value is not null
    ),

    {% set peers = 'over (partition by question_key, slice, comparison, metric, label_key)' %}
    beside_rest as (
        select
            *,
            sum(n) {{ peers }} - n as n_rest,
            value
            - {{ annotation_quality.ratio('sum(n * value) %s - n * value' % peers, 'sum(n) %s - n' % peers) }}
            as difference,
            {% for name, arm in [('down', 'value - ci_low'), ('up', 'ci_high - value')] %}
                {% set square = 'power(n * (%s), 2)' % arm %}
                {{ annotation_quality.ratio('sqrt(abs(sum(%s) %s - %s))' % (square, peers, square), 'sum(n) %s - n' % peers) }}
                as rest_arm_{{ name }},
            {% endfor %}
            count(*) {{ peers }} as n_values
        from measured
    ),

    -- Bonferroni: all of a project's tests share the chance of a false mark. Two values are one test.
    tested as (
        select
            *,
            least(n, n_rest) >= {{ limits.thin_tasks }} as is_tested,
            cast({{ limits.slice_false_rate }} as {{ annotation_quality.double() }})
            / 2
            / greatest(
                1,
                sum(
                    case
                        when least(n, n_rest) < {{ limits.thin_tasks }}
                        then 0
                        when n_values = 2
                        then 0.5
                        else 1
                    end
                ) over (partition by project)
            ) as tail,
            case
                when difference > 0
                then {{ annotation_quality.joint_arm('value - ci_low', 'rest_arm_up') }}
                else {{ annotation_quality.joint_arm('ci_high - value', 'rest_arm_down') }}
            end as arm
        from beside_rest
    )

select
    question_key,
    slice,
    slice_value,
    comparison,
    metric,
    label_key,
    title,
    shows_quality,
    value,
    cast(n as bigint) as n,
    cast(n_votes as bigint) as n_votes,
    ci_low,
    ci_high,
    difference,
    coalesce(
        is_tested
        and {{ annotation_quality.rounded('abs(difference) - arm * %s / %s' % (annotation_quality.normal_quantile('tail'), annotation_quality.confidence_z())) }}
        > 0,
        false
    ) as is_different
from tested
