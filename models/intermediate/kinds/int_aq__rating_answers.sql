-- One row per answer to a rating.
{{ config(enabled=annotation_quality.uses_kind('rating')) }} {{ annotation_quality.graded_answers('rating') }}
