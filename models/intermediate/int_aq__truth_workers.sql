-- One row per worker: the classes of their project, for the Dawid-Skene model.
{{ config(materialized='view') }}

select workers.worker_key, projects.first_class_key, projects.n_classes
from {{ ref('stg_aq__workers') }} as workers
inner join
    (
        select distinct project, first_class_key, n_classes from {{ ref('int_aq__labels') }} where is_class
    ) as projects using (project)
