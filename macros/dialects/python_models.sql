{#
dbt appends this text to the package's Python models, and to no others. It gives them the settings and aq_lib, so that no
engine needs an install. The text runs after the model's own top level, so models import inside model(). Snowflake ends
a procedure at two dollar signs.
#}
{% macro py_script_comment() %}
{%- set is_first = model.name == 'stg_aq__files' %}
{%- do annotation_quality.check_settings() if is_first %}
AQ_SETTINGS = {{ tojson(annotation_quality.python_settings(is_first)) | replace('$', '\\u0024') }}
import atexit, base64, hashlib, importlib.util, os, sys, tempfile
{%- if execute and target.type in ['duckdb', 'postgres'] and not target.remote %}
if "aq_lib" not in sys.modules:
    # These run in dbt's own process, which can read the package. Only the library is made importable.
    aq_path = os.path.abspath({{ '%a' % (annotation_quality.package_folder() | string) }})
    aq_spec = importlib.util.spec_from_file_location("aq_lib", aq_path + "/aq_lib/__init__.py")
    sys.modules["aq_lib"] = importlib.util.module_from_spec(aq_spec)
    aq_spec.loader.exec_module(sys.modules["aq_lib"])
{%- elif execute %}
def model(dbt, session, own_model=model):
    {%- if target.type == 'snowflake' %}
    # An upload makes a temporary table in the current schema, and the profile's need not exist.
    session.use_database(dbt.this.database); session.use_schema(dbt.this.schema)
    {%- endif %}
    {%- set settings = annotation_quality.built_relation('stg_aq__settings') | string | tojson %}
    text = {{ annotation_quality._library_archive() | tojson if target.type == 'duckdb' else 'session.table(%s).select("library").collect()[0][0]' % settings }}
    if hashlib.sha256(text.encode()).hexdigest() != "{{ annotation_quality._library_digest() }}":
        raise RuntimeError("stg_aq__settings is of another version of annotation_quality. Run dbt build for the whole package.")
    if "aq_lib" not in sys.modules:
        folder = tempfile.TemporaryDirectory()
        atexit.register(folder.cleanup)
        with open(folder.name + "/aq_lib.zip", "wb") as archive:
            archive.write(base64.b64decode(text))
        sys.path.insert(0, archive.name)
    return own_model(dbt, session)
{%- endif %}
{% endmacro %}
