{# All that the package takes from dbt beyond its public interface. dbt has no public means for any of it. #}
{# An attribute of the project's configuration. This stops even while dbt parses, since nothing works without it. #}
{% macro _of_project(name) %}
    {% if adapter.config is undefined or adapter.config[name] is undefined %}
        {% do exceptions.raise_compiler_error(
    'annotation_quality: dbt ' ~ dbt_version ~ ' no longer has adapter.config.' ~ name
    ~ ', which macros/dialects/dbt_internals.sql reads. Use dbt-core 1.11 or 1.12, or a later release of the package.'
) %}
    {% endif %}
    {{ return(adapter.config[name]) }}
{% endmacro %}

{# The package's vars as they were written, before dbt renders them. `var` cannot list them, to find a typo. #}
{% macro written_settings() %}
    {% set project_vars, written = annotation_quality._of_project('vars').to_dict(), {} %}
    {% for source in [project_vars, project_vars.get('annotation_quality') or {}, annotation_quality._of_project('cli_vars')] %}
        {% for name, value in source.items() if (name | string | lower)[:3] in ['aq_', 'aq-'] %}
            {% do written.update({name: value}) %}
        {% endfor %}
    {% endfor %}
    {{ return(written) }}
{% endmacro %}

{% macro sets_our_tests_severity() %}
    {{ return(modules.re.search('severity|error_if', (annotation_quality._of_project('data_tests') or {}).get('annotation_quality') | string)) }}
{% endmacro %}

{% macro package_folder() %}
    {{ return(annotation_quality._of_project('load_dependencies')()['annotation_quality'].project_root) }}
{% endmacro %}

{# What this run's hooks and models tell each other. They all see the same `graph`. #}
{% macro this_run() %}
    {{ return(graph.setdefault('aq_run', {'selected': [], 'kept': [], 'unbuilt': [], 'stamps': {}, 'readings': {}})) }}
{% endmacro %}

{#
A project's `+materialized: view` reaches every package, and outranks the package's own config. But Python
models cannot be views, keys must not change between reads, and the history must not be replaced. So before a run,
ours get their own back. If dbt's objects change, check_settings stops the build and names the fix.
#}
{% macro restore_materializations() %}
    {% set has_own, kept = annotation_quality.has_own_materializations(), annotation_quality.this_run().kept %}
    {% if kept and ref.manifest is undefined %}
        {% do annotation_quality.stop('The selected models would mix two readings of the input. Run dbt build for the whole package.') %}
    {% endif %}
    {% for name in annotation_quality.this_run().selected if ref.manifest is defined and (not has_own or name in kept + ['aq_history', 'aq_notices']) %}
        {% set node = ref.manifest.nodes['model.annotation_quality.' ~ name] %}
        {% set usual = {'marts': 'aq_in_place' if target.type == 'postgres' else 'table', 'semantic': 'table'}.get(node.fqn[1], annotation_quality.internal('table')) %}
        {% set fields = node.to_dict() %}
        {% do fields.config.update({'materialized': 'aq_kept' if name in kept else node.config_call_dict.get('materialized', usual)}) %}
        {% do ref.manifest.nodes.update({node.unique_id: node.from_dict(fields)}) %}
    {% endfor %}
{% endmacro %}

{% macro has_own_materializations() %}
    {% set key = 'model.annotation_quality.' ~ ('stg_aq__files' if target.type == 'duckdb' else 'stg_aq__settings') %}
    {% set node = ref.manifest.nodes[key] if ref.manifest is defined else graph.nodes[key] %}
    {{ return(node.config.materialized == annotation_quality.internal('table')) }}
{% endmacro %}
