-- One row: what is read, when, and the questions that an export brings with it, as JSON in the form of
-- aq_questions.
-- Every other SQL model waits for its check of the settings.
{% set aq = annotation_quality %}
{{ aq.config_with_settings() }}
{% do ref('stg_aq__files') if target.type == 'duckdb' %}
{% do aq.check_settings() if execute and target.type != 'duckdb' %}
{% set taken = aq.questions_to_take(aq.input_tables('aq_annotations')) if aq.may_take_questions() else {} %}
select
    {{ aq.literal(aq.input_name('aq_annotations')) }} as input,
    cast('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f") }}' as timestamp) as read_at,
    cast({{ aq.setting('aq_confidence') }} as {{ aq.double() }}) as confidence,
    {{ aq.literal(tojson(taken)) }} as questions
