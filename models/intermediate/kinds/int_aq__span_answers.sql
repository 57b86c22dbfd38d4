-- One row per answer to a question of spans.
{{ config(enabled=annotation_quality.uses_kind('spans')) }} {{ annotation_quality.graded_answers('spans') }}
