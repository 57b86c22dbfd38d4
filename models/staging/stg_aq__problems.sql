-- One row per problem with the inputs. An error stops the build here, before any mart is replaced.
{{ config(post_hook='{{ annotation_quality.stop_on_errors(this) }}') }}

{{ annotation_quality.annotation_problems() }}
union all
{{ annotation_quality.label_problems() }}
union all
{{ annotation_quality.optional_input_problems() }}
