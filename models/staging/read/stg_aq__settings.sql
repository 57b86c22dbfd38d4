-- One row: when the input was read, the questions that an export brings with it, as JSON in the form of
-- aq_questions, and aq_lib for the engines that cannot read the package's folder.
-- Every other SQL model waits for its check of the settings.
{% set aq = annotation_quality %}
{{ aq.config_with_settings() }}
{% do ref('stg_aq__files') if target.type == 'duckdb' else aq.wait_for_inputs() %}
{% do aq.check_settings() if execute and target.type != 'duckdb' %}
{% set taken = aq.questions_to_take(aq.input_tables('aq_annotations')) if aq.may_take_questions() else {} %}
select
    cast('{{ execute and aq.reading_of(model.name) or aq.started_at() }}' as timestamp) as read_at,
    {{ aq.literal(tojson(taken)) }} as questions,
    {{ aq.literal(none if target.type in ['duckdb', 'postgres'] else aq._library_archive()) }} as library
