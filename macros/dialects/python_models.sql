{#
dbt appends this text to the package's Python models, and to no others. It gives them the settings and aq_lib, so that no
engine needs an install. The text runs after the model's own top level, so models import inside model(). Snowflake ends
a procedure at two dollar signs.
#}
{% macro py_script_comment() %}
{%- set is_first = model.name == 'stg_aq__files' %}
{%- do annotation_quality.check_settings() if is_first %}
AQ_SETTINGS = {{ tojson(annotation_quality.python_settings(is_first)) | replace('$', '\\u0024') }}
import atexit, base64, importlib.util, os, sys, tempfile
if "aq_lib" not in sys.modules:
{%- if execute and target.type in ['duckdb', 'postgres'] and not target.remote %}
    # These run in dbt's own process, which can read the package. Only the library is made importable.
    aq_path = os.path.abspath({{ '%a' % (annotation_quality.package_folder() | string) }})
    aq_spec = importlib.util.spec_from_file_location("aq_lib", aq_path + "/aq_lib/__init__.py")
    sys.modules["aq_lib"] = importlib.util.module_from_spec(aq_spec)
    aq_spec.loader.exec_module(sys.modules["aq_lib"])
{%- else %}
    aq_archive = tempfile.TemporaryDirectory()
    atexit.register(aq_archive.cleanup)
    with open(aq_archive.name + "/aq_lib.zip", "wb") as aq_file:
        aq_file.write(base64.b64decode("{{ annotation_quality._library_archive() }}"))
    sys.path.insert(0, aq_file.name)
{%- endif %}
{% endmacro %}
