{#
    Which reading of the input each mart holds, so that the report and the export can name it, and can tell when a
    partial build has left some marts behind. It stays out of the marts, which must not differ between equal builds.
#}
{% macro stamps_relation() %}
    {% set cards = graph.nodes['model.annotation_quality.aq_scorecard'] %}
    {{ return(api.Relation.create(cards.database, cards.schema, 'int_aq__stamps')) }}
{% endmacro %}


{% macro stamp_marts(results) %}
    {% set marts = annotation_quality.built_models(results) | selectattr('fqn.1', 'eq', 'marts') | list %}
    {% set settings = graph.nodes['model.annotation_quality.stg_aq__settings'] if marts %}
    {# With --defer, the settings may be in another schema. #}
    {% if marts and target.type == 'duckdb' and adapter.get_relation(settings.database, settings.schema, settings.alias) %}
        {% set stamps = annotation_quality.stamps_relation() %}
        {% set query %}
            create schema if not exists {{ stamps.without_identifier() }};
            create table if not exists {{ stamps }} (mart text primary key, input text, confidence double, read_at timestamp);
            insert or replace into {{ stamps }}
            select unnest({{ marts | map(attribute='name') | list }}), input, confidence, read_at
            from {{ settings.relation_name }}
        {% endset %}
        {% do run_query(query) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro outdated_marts() %}
    {% set stamps = annotation_quality.stamps_relation() %}
    {% if load_relation(stamps) is none %} {{ return([]) }} {% endif %}
    {{ return(run_query('select mart from ' ~ stamps ~ ' qualify read_at < max(read_at) over () order by mart').columns[0].values()) }}
{% endmacro %}
