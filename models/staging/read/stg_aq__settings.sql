-- One row: the checked settings, for the Python models. Every other model waits for these checks.
{{ annotation_quality.config_with_settings() }}
{% set inputs = {} %}
{% if execute %}
    {% do annotation_quality.check_settings() %}
    {% for input in ['aq_annotations', 'aq_expert_labels', 'aq_labels', 'aq_worker_skills'] %}
        {% set name = annotation_quality.input_name(input) %}
        {% if annotation_quality.is_file(name) %} {% do inputs.update({input: name}) %} {% endif %}
    {% endfor %}
{% endif %}
{% set header_words = annotation_quality.annotation_columns() + ['task', 'worker', 'skill', 'position'] %}
{% do header_words.extend(annotation_quality.written_questions() | list + annotation_quality.setting('aq_slices')) %}
{% for names in annotation_quality.setting('aq_columns').values() %}
    {% do header_words.extend(annotation_quality.listed(names) | map('string')) %}
{% endfor %}

{% for question in annotation_quality.written_questions().values() %}
    {% for key in ['column', 'control', 'left', 'right', 'start', 'end'] %}
        {% do header_words.extend(annotation_quality.listed(question.get(key)) | map('string')) %}
    {% endfor %}
{% endfor %}
{% set paths = [] %}
{% for word in header_words | unique(case_sensitive=true) if modules.re.search('\\w[.\\[]', word) %}
    {% do paths.append(word) %}
{% endfor %}
{% set names_label = annotation_quality.setting('aq_columns') | select('in', ['label', 'raters', 'items', 'counts']) | list != [] %}

select
    {{ annotation_quality.literal(annotation_quality.input_name('aq_annotations')) }} as input,
    cast('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f") }}' as timestamp) as read_at,
    cast(
        {{ annotation_quality.setting('aq_confidence') }} as {{ annotation_quality.double() }}
    ) as confidence,
    cast({{ annotation_quality.setting('aq_bootstrap_samples') }} as integer) as bootstrap_samples,
    cast({{ annotation_quality.setting('aq_seed') }} as bigint) as seed,
    cast({{ annotation_quality.setting('aq_tempering') }} as {{ annotation_quality.double() }}) as tempering,
    cast({{ annotation_quality.setting('aq_beta') }} as {{ annotation_quality.double() }}) as beta,
    cast({{ annotation_quality.setting('aq_min_shared_tasks') }} as integer) as min_shared_tasks,
    {{ annotation_quality.literal(tojson({'inputs': inputs, 'header_words': header_words, 'paths': paths, 'names_label': names_label})) }}
    as files_request
