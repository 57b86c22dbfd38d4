{# The normal quantile with `tail` above it (Abramowitz and Stegun 26.2.23, within 0.00045). #}
{% macro normal_quantile(tail) -%}
    {%- set t = 'sqrt(-2 * ln(cast(' ~ tail ~ ' as ' ~ annotation_quality.double() ~ ')))' -%}
    (
        {{ t }}
        - (2.515517 + {{ t }} * (0.802853 + {{ t }} * 0.010328))
        / (1 + {{ t }} * (1.432788 + {{ t }} * (0.189269 + {{ t }} * 0.001308)))
    )
{%- endmacro %}


{% macro confidence_z() -%}
    {{ annotation_quality.normal_quantile((1 - annotation_quality.setting('aq_confidence')) / 2) }}
{%- endmacro %}


{# An end of Wilson's interval for a share: the lower for a negative z. #}
{% macro wilson(share, n, z) -%}
    {%- set z2n = 'power(' ~ z ~ ', 2) / nullif(' ~ n ~ ', 0)' -%}
    (
        (
            {{ share }}
            + {{ z2n }} / 2
            + ({{ z }}) * sqrt(abs({{ share }} * (1 - {{ share }}) + {{ z2n }} / 4) / nullif({{ n }}, 0))
        )
        / (1 + {{ z2n }})
    )
{%- endmacro %}


{#
    Adds ci_low and ci_high to a table of means (`value`, `n` and the population `variance`) of numbers from
    `lowest` to 1. It is Wilson's interval at the number of yes-or-no answers that would be as precise. Half an
    observation at each end of the range keeps a small, uniform sample from looking certain.
#}
{% macro with_mean_interval(means, lowest=0) %}
    {% set span = 1 - lowest %}
    select
        *,
        case
            when n > 0
            then
                greatest(
                    {{ lowest }},
                    least(
                        value,
                        {{ lowest }}
                        + {{ span }} * {{ annotation_quality.wilson('share', 'n_effective', '-z') }}
                    )
                )
        end as ci_low,
        case
            when n > 0
            then
                least(
                    1,
                    greatest(
                        value,
                        {{ lowest }}
                        + {{ span }} * {{ annotation_quality.wilson('share', 'n_effective', 'z') }}
                    )
                )
        end as ci_high
    from
        (
            select
                *,
                n
                * (n * share + 0.5)
                * (n * (1 - share) + 0.5)
                / power(n + 1, 2)
                / (
                    variance / {{ span * span }}
                    + (power(share, 2) + power(1 - share, 2)) / (2 * nullif(n, 0))
                ) as n_effective
            from
                (
                    select
                        *,
                        (value - ({{ lowest }})) / {{ span }} as share,
                        {{ annotation_quality.confidence_z() }} as z
                    from {{ means }}
                ) as scaled
        ) as weighed
{% endmacro %}


{# How far an end of the interval of a difference lies from it, given the two facing arms (Newcombe's method). #}
{% macro joint_arm(first, second) -%} sqrt(power({{ first }}, 2) + power({{ second }}, 2)) {%- endmacro %}
