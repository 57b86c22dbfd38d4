{#
    dbt appends this text to the package's Python models, and to no others. It puts aq_lib on the path, so that
    no engine needs an install. The text runs after the model's own top level, so models import inside model().
#}
{% macro py_script_comment() %}
import atexit, base64, sys, tempfile
if "aq_lib" not in sys.modules:
    aq_archive = tempfile.TemporaryDirectory()
    atexit.register(aq_archive.cleanup)
    with open(aq_archive.name + "/aq_lib.zip", "wb") as aq_file:
        aq_file.write(base64.b64decode("{{ annotation_quality._library_archive() }}"))
    sys.path.insert(0, aq_file.name)
{% endmacro %}
