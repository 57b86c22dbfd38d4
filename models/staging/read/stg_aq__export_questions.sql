-- One row: the questions that the export brings with it, as JSON in the form of aq_questions.
-- depends_on: {{ ref('stg_aq__settings') }}
{{ config(enabled=annotation_quality.may_take_questions()) }}

select
    {{ annotation_quality.literal(tojson(annotation_quality.questions_to_take(annotation_quality.input_tables('aq_annotations')))) }}
    as questions
