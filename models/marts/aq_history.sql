-- One row per build, project, question and period that is `all` or tested.
{{ config(materialized='aq_in_place', transient=false) }}

{{ annotation_quality.rows_to_keep('history', ref('int_aq__review')) }}
