-- One row per project, question, scorer, system and label. It is empty without `system` in aq_columns.
select
    {{ annotation_quality.columns('own', 'project question scored_by label value ci_low ci_high n raw_value') }},
    {% for name in ['rank', 'rank_low', 'rank_high'] %}
        cast({{ name }} as integer) as {{ name }},
    {% endfor %}
    system_id as system
from {{ annotation_quality.part('int_aq__fit', 'systems') }} as own
