-- One row per thing that a person should hear of. It waits for {{ ref('aq_history') }}, since both get their rows at once.
{{ config(materialized='aq_in_place', transient=false) }}

{{ annotation_quality.rows_to_keep('notices', ref('int_aq__review')) }}
