# `make seeds` writes the CSV files. They are built only stand-alone, and only for the demos.
# Every column is text: left to guess, dbt reads the labels Yes and No as booleans and the id 007 as 7.
version: 2

seeds:
  - name: aq_demo_annotations
    description: >
      Demo answers of two projects. `paper_example` has the vote counts of the ACC paper's Table 1, with
      made-up task and worker ids. `simulated_moderation` is simulated: ten weeks with a fast single-answer
      spammer (w20), turnover in week 6, drift towards `spam` in week 10, and a second round on part of each of the first six weeks.
    config:
      enabled: &is_demo "{{ (project_name == 'annotation_quality' and var('aq_annotations', 'not set') == 'not set') | as_bool }}"
      tags: [aq]
      column_types:
        project: &text "{{ 'text' if target.type == 'postgres' else 'string' }}"
        task_id: *text
        worker_id: *text
        label: *text
        round: *text
        control_label: *text
        status: *text
        assignment_id: *text
        started_at: *text
        submitted_at: *text

  - name: aq_demo_expert_labels
    description: >
      Demo reference labels: the ACC paper's Table 2 for `paper_example`, and the simulated truth of a random
      10% of the tasks for `simulated_moderation`.
    config:
      enabled: *is_demo
      tags: [aq]
      column_types:
        project: *text
        task_id: *text
        label: *text

  - name: aq_demo_labels
    description: The classes of each demo project.
    config:
      enabled: *is_demo
      tags: [aq]
      column_types:
        project: *text
        label: *text

  - name: aq_demo_form
    description: >
      A simulated form with a rating, a multi-select question and a choice, which `make demo-form` builds.
      Errors are larger in French, r09 is lenient, and r10 guesses.
    config:
      enabled: "{{ (project_name == 'annotation_quality' and var('aq_annotations', '') == 'aq_demo_form') | as_bool }}"
      tags: [aq]
      column_types:
        send: *text
        control_send: *text
        control_stars: *text
