-- One row per question and distinct set of options or of spans. Sets get label keys after those of single
-- labels, so that a set is one answer wherever answers are counted.
{{ config(enabled=annotation_quality.uses_kinds('is_set', true)) }}
with
    sets as (
        {% for side in ['', 'control_'] %}
            select question_key, {{ side }}label as label, {{ side }}match_text as match_text
            from {{ annotation_quality.part('stg_aq__vocabulary', 'meanings') }} as meant
            where {{ side }}match_text is not null {{ 'union' if loop.first }}
        {% endfor %}
    )
select
    sets.*,
    cast(used.last_key + row_number() over (order by question_key, match_text) as integer) as label_key
from sets
cross join (select coalesce(max(label_key), 0) as last_key from {{ ref('stg_aq__vocabulary') }}) as used
