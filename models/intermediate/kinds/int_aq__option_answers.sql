-- One row per answer to a multi-select question.
{{ config(enabled=annotation_quality.uses_kind('multi_select')) }}

{{ annotation_quality.graded_answers('multi_select') }}
