{#
    A project's `+materialized: view` reaches every package, and outranks the package's own config. But Python
    models cannot be views, and keys must not change between reads. So before a run, ours get their own back.
    dbt has no public means for this; if its objects change, check_settings stops the build and names the fix.
#}
{% macro restore_materializations() %}
    {% if execute and ref.manifest is defined and not annotation_quality.has_own_materializations() %}
        {% for node in ref.manifest.nodes.values() | list if node.package_name == 'annotation_quality' and node.resource_type == 'model' %}
            {% set is_standard = node.fqn[1] in ['marts', 'semantic'] or (node.language == 'python' and target.type != 'postgres') %}
            {% set usual = 'table' if is_standard else annotation_quality.internal('table') %}
            {% set fields = node.to_dict() %}
            {% do fields.config.update({'materialized': node.config_call_dict.get('materialized', usual)}) %}
            {% do ref.manifest.nodes.update({node.unique_id: node.from_dict(fields)}) %}
        {% endfor %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro has_own_materializations() %}
    {% set key = 'model.annotation_quality.int_aq__estimates' %}
    {% set node = ref.manifest.nodes[key] if ref.manifest is defined else graph.nodes[key] %}
    {{ return(node.config.materialized == ('aq_table' if target.type == 'postgres' else 'table')) }}
{% endmacro %}
