# docs/reference/marts.md is made from this file by `make generate`.
models:
  - name: aq_scorecard
    description: "One row per project, question and period: can these labels ship?"
    config: {tags: [aq_gates]}
    columns:
      - &project {name: project, data_type: string, description: "The labelling project; `default` when the input names none."}
      - &period {name: period, data_type: string, description: "A batch, the date on which the period starts, `undated`, or `all` for the whole project. Always filter on it."}
      - &period_start {name: period_start, data_type: date, description: "The period's first day (a batch's first answer); NULL for `all` and `undated`."}
      - &period_number {name: period_number, data_type: integer, description: "The period's place in time, from 1; NULL for `all` and `undated`."}
      - {name: status, data_type: string, description: "`pass`, `inconclusive` or `fail`: the worst of the gates that decide. A doubt about the input blocks a pass."}
      - &is_tested {name: is_tested, data_type: boolean, description: "Whether this is the period that the dbt tests read."}
      - {name: n_tasks, data_type: bigint, description: "Tasks with a first-round vote."}
      - {name: n_votes, data_type: bigint, description: "First-round votes."}
      - {name: n_control, data_type: bigint, description: "Scored control answers."}
      - {name: control_accuracy, data_type: &double "{{ 'double precision' if target.type == 'postgres' else 'double' }}", description: "Accuracy of control answers."}
      - {name: control_mcc, data_type: *double, description: "MCC of control answers."}
      - {name: expert_accuracy, data_type: *double, description: "Accuracy of verdicts against random expert labels."}
      - {name: expert_mcc, data_type: *double, description: "MCC of verdicts against random expert labels."}
      - {name: mv_accuracy, data_type: *double, description: "The share of votes that equal their verdict."}
      - {name: mv_mcc, data_type: *double, description: "MCC of votes against verdicts."}
      - {name: fleiss_kappa, data_type: *double, description: "Agreement beyond chance, each task counting the same."}
      - {name: krippendorff_alpha, data_type: *double, description: "Agreement beyond chance, each vote counting the same."}
      - {name: consistency, data_type: *double, description: "The mean posterior of the verdicts. It is not accuracy."}
      - {name: credibility, data_type: *double, description: "The mean share of a task's votes that equal its verdict."}
      - {name: longitudinal_kappa, data_type: *double, description: "Fleiss kappa between first and re-annotated verdicts."}
      - {name: control_mix_distance, data_type: *double, description: "How far the controls' classes are from the verdicts', from 0 to 1."}
      - {name: data_through, data_type: timestamp, description: "The time of the newest vote, in UTC."}
      - {name: diagnosis, data_type: string, description: "What the figures suggest, in words."}
      - {name: advice, data_type: string, description: "What to do about it."}
      - {name: finding_codes, data_type: string, description: "The stable codes of the diagnosis, most urgent first, joined by commas; NULL when there is no trouble."}
      - {name: shipped_accuracy, data_type: *double, description: "The accuracy of best labels that did not see the random audit, against that audit."}
      - {name: evidence, data_type: string, description: "What the status rests on: `experts`, `reviews`, `controls`, or `agreement` alone."}
      - {name: latest_period, data_type: string, description: "On the row of `all`: the latest complete period, or else the last one."}
      - {name: latest_status, data_type: string, description: "That period's status."}
      - &question {name: question, data_type: string, description: "The question that was answered; `label` where there is no form."}
      - {name: kind, data_type: string, description: "`choice`, `rating`, `multi_select`, `pairwise`, `ranking`, `spans`, `boxes` or `text`. The columns of other kinds are NULL."}
      - {name: ordinal_alpha, data_type: *double, description: "For ratings and ordered labels: Krippendorff's alpha with the ordinal distance."}
      - {name: interval_alpha, data_type: *double, description: "For ratings: the same with the squared difference."}
      - {name: mean_rating, data_type: *double, description: "The mean of the tasks' mean ratings."}
      - {name: shipped_closeness, data_type: *double, description: "For ratings: R squared of best values that did not see the random audit, against that audit."}
      - {name: shipped_rmse, data_type: *double, description: "Their root mean squared error."}
      - {name: control_closeness, data_type: *double, description: "For ratings: one less the mean squared error on controls over the variance of all ratings."}
      - {name: jaccard_alpha, data_type: *double, description: "For multi-select: Krippendorff's alpha with Jaccard's distance."}
      - {name: masi_alpha, data_type: *double, description: "The same with the MASI distance."}
      - {name: shipped_micro_f1, data_type: *double, description: "For multi-select: F1 of best options that did not see the random audit, against that audit."}
      - {name: control_micro_f1, data_type: *double, description: "For multi-select: F1 of the ticks on controls."}
      - {name: span_f1, data_type: *double, description: "For spans: F1 between workers, with the same start, end and label."}
      - {name: overlap_f1, data_type: *double, description: "The same by position and label."}
      - {name: shipped_span_f1, data_type: *double, description: "F1 of best spans that did not see the random audit, against that audit."}
      - {name: control_span_f1, data_type: *double, description: "F1 of the spans marked on controls."}
      - {name: position_bias, data_type: *double, description: "For pairs: the share of people's answers for the item shown left, less the share for the right."}
      - {name: decided_by, data_type: string, description: "The gate, warning or finding that set the status. The diagnosis starts with it."}
      - {name: built_at, data_type: timestamp, description: "When the build started that read the input behind this row, in UTC."}
      - {name: icc, data_type: *double, description: "For ratings: the reliability of one rating."}
      - {name: icc_of_mean, data_type: *double, description: "For ratings: the reliability of a task's mean."}
      - {name: acceptance_rate, data_type: *double, description: "The share of the answers that reviewers accepted, weighed to the work."}
      - {name: n_to_check, data_type: bigint, description: "On the rows of `all` and the tested period: the further random checks that would probably decide. It is 0 once decided, and NULL if the figure is too near its limit."}
      - {name: rank_reliability, data_type: *double, description: "For a leaderboard: the share of the spread of its scores that is not noise."}
      - {name: leaders, data_type: string, description: "On the row of `all`, with systems or ranked items: who is ahead, who is level, and what would tell."}
      - {name: box_f1, data_type: *double, description: "For boxes: F1 between workers."}
      - {name: mean_iou, data_type: *double, description: "The mean overlap of the boxes that match."}
      - {name: shipped_box_f1, data_type: *double, description: "F1 of best boxes that did not see the random audit, against that audit."}
      - {name: control_box_f1, data_type: *double, description: "F1 of the boxes drawn on controls."}
      - {name: word_error_rate, data_type: *double, description: "For texts: the word edits between two workers, over their mean length."}
      - {name: character_error_rate, data_type: *double, description: "The same of characters."}
      - {name: shipped_word_error_rate, data_type: *double, description: "That of the best texts against the random audit."}
      - {name: control_word_error_rate, data_type: *double, description: "That of the texts for controls."}
      - {name: reason, data_type: string, description: "What `decided_by` names, as a sentence with its figure."}
      - {name: is_held, data_type: boolean, description: "Whether the to-dos hold back this row's labels, since they fail."}
      - {name: remarks, data_type: string, description: "The other findings that bear on the labels that ship, as a JSON list."}
      - {name: error_rates, data_type: string, description: "For spans, boxes and text: the workers' rate of each kind of error, as JSON."}

  - name: aq_metrics
    description: "One row per project, question, period, comparison, metric and label."
    config: {tags: [aq_accuracy, aq_consistency]}
    columns:
      - *project
      - *period
      - *period_start
      - *period_number
      - &comparison {name: comparison, data_type: string, description: "What is scored against what, or `votes` for the metrics of the votes alone."}
      - &metric {name: metric, data_type: string, description: "The metric's name."}
      - &label {name: label, data_type: string, description: "The label, for a metric that is per label; else NULL."}
      - {name: value, data_type: *double, description: "The metric's value."}
      - {name: n, data_type: bigint, description: "Tasks behind the value; workers, for `mean_skill`."}
      - &ci_low {name: ci_low, data_type: *double, description: "The lower end of the interval."}
      - &ci_high {name: ci_high, data_type: *double, description: "The upper end of the interval."}
      - &null_reason {name: null_reason, data_type: string, description: "Why the figure is NULL."}
      - *question

  - name: aq_gates
    description: "One row per project, question, period and gate."
    config: {tags: [aq_gates]}
    columns:
      - *project
      - *period
      - *period_start
      - {name: gate, data_type: string, description: "The gate's name, `name:label` for a limit on one label, or `max_age_days`."}
      - {name: value, data_type: *double, description: "The measured value."}
      - *ci_low
      - *ci_high
      - {name: threshold, data_type: *double, description: "The limit."}
      - {name: status, data_type: string, description: "`pass`, `inconclusive` or `fail`."}
      - *null_reason
      - {name: is_built_in, data_type: boolean, description: "Whether the limit is the package's own, which only warns."}
      - *is_tested
      - {name: is_decisive, data_type: boolean, description: "False for a built-in limit on agreement that a conclusive audit outranks, that ignores the order of a scale, or that is of single ratings."}
      - *question
      - {name: is_upper_limit, data_type: boolean, description: "Whether the value must stay at or under the limit, as an error or an age must."}

  - name: aq_changes
    description: "One row per project, question, period and watched metric that has a baseline."
    config: {tags: [aq_consistency]}
    columns:
      - *project
      - *period
      - *period_start
      - *period_number
      - *comparison
      - *metric
      - *label
      - {name: value, data_type: *double, description: "The value in this period."}
      - {name: baseline, data_type: *double, description: "Its mean over the periods before."}
      - {name: difference, data_type: *double, description: "The value less the baseline."}
      - {name: ci_low, data_type: *double, description: "The lower end of the difference's interval, widened for testing several metrics."}
      - {name: ci_high, data_type: *double, description: "Its upper end."}
      - {name: is_alert, data_type: boolean, description: "Whether that interval excludes 0, unless the period is open and its size explains it."}
      - {name: is_recent, data_type: boolean, description: "Whether this is the latest complete period or a later one."}
      - {name: is_from_overlap, data_type: boolean, description: "For an alert: a change in the votes per task may explain it."}
      - {name: cause, data_type: string, description: "For an alert: `turnover`, `drift`, `class_mix` or `unclear`, and `judge` for a model."}
      - {name: turnover_effect, data_type: *double, description: "The part of the difference that is other people."}
      - {name: drift_effect, data_type: *double, description: "The part that is the same people labelling differently."}
      - {name: class_mix_effect, data_type: *double, description: "The part that is other tasks."}
      - *question
      - {name: judge_id, data_type: string, description: "The model that the row is about; NULL on rows about people."}
      - {name: people, data_type: string, description: "For an alert: who joined or left, who moved and which way, or that the whole team did."}
      - {name: is_unrecovered, data_type: boolean, description: "Whether it is an earlier fall of which the latest period has not won back half."}

  - name: aq_confusion
    description: "One row per project, question, period, comparison and confusion cell that is not empty."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *period
      - *period_start
      - *comparison
      - &reference_label {name: reference_label, data_type: string, description: "The label taken as right."}
      - &assigned_label {name: assigned_label, data_type: string, description: "The label that was given."}
      - {name: n, data_type: bigint, description: "Answers, or verdicts, in the cell."}
      - *question

  - name: aq_credibility
    description: "One row per project, question, period, label and resampling: the paper's bootstrap of prevalence."
    config: {tags: [aq_credibility]}
    columns:
      - *project
      - *period
      - *period_start
      - {name: label, data_type: string, description: "The label."}
      - {name: resampling, data_type: string, description: "`votes` (step 1) or `votes_and_tasks` (both steps)."}
      - {name: prevalence, data_type: *double, description: "The label's observed share of the verdicts."}
      - {name: mean, data_type: *double, description: "Its mean share under resampling."}
      - *ci_low
      - *ci_high
      - *question

  - name: aq_tasks
    description: "One row per project, question, task and round."
    config: {tags: [aq_credibility, aq_consistency]}
    columns:
      - *project
      - &task_id {name: task_id, data_type: string, description: "The task, as the input names it."}
      - {name: round, data_type: integer, description: "1 for the first annotation."}
      - {name: period, data_type: string, description: "The period of the round's first vote; never `all`."}
      - *period_start
      - {name: n_votes, data_type: integer, description: "Votes on the task in this round."}
      - &verdict {name: verdict, data_type: string, description: "The task's most frequent vote; the options that most tick; or the point nearest the mean rating."}
      - {name: is_tie, data_type: boolean, description: "Whether the verdict was drawn from several leaders."}
      - {name: credibility, data_type: *double, description: "The share of the votes that equal the verdict."}
      - {name: consistency, data_type: *double, description: "The posterior that the verdict is right. It runs high."}
      - {name: expert_label, data_type: string, description: "An expert's label, random or targeted."}
      - {name: best_label, data_type: string, description: "In round 1: the expert's label, or else the likeliest under the Dawid-Skene model."}
      - {name: best_label_probability, data_type: *double, description: "Its calibrated probability; NULL when nothing shows how often workers err."}
      - &task_text {name: task_text, data_type: string, description: "The task's text, if the input has it."}
      - *question
      - {name: mean_value, data_type: *double, description: "For ratings: the plain mean."}
      - {name: best_value, data_type: *double, description: "In round 1: the expert's value, or else the mean corrected for each worker's leniency and noise."}
      - {name: best_value_error, data_type: *double, description: "Its standard error; NULL when nothing shows how far workers err."}
      - &left_item {name: left_item, data_type: string, description: "For pairs: the item that the label `left` stands for."}
      - &right_item {name: right_item, data_type: string, description: "The item that `right` stands for."}

  - name: aq_workers
    description: "One row per project, question, period and worker."
    config: {tags: [aq_workers]}
    columns:
      - *project
      - *period
      - *period_start
      - &worker_id {name: worker_id, data_type: string, description: "The worker, as the input names them."}
      - {name: n_votes, data_type: bigint, description: "First-round votes."}
      - {name: n_control, data_type: bigint, description: "Scored control answers."}
      - {name: n_expert, data_type: bigint, description: "Votes on tasks with a random expert label."}
      - {name: control_accuracy, data_type: *double, description: "Accuracy against control labels."}
      - {name: control_balanced_accuracy, data_type: *double, description: "Balanced accuracy against control labels."}
      - {name: control_macro_f1, data_type: *double, description: "Macro F1 against control labels."}
      - {name: control_mcc, data_type: *double, description: "MCC against control labels."}
      - {name: mv_accuracy, data_type: *double, description: "Accuracy against verdicts."}
      - {name: mv_balanced_accuracy, data_type: *double, description: "Balanced accuracy against verdicts."}
      - {name: mv_macro_f1, data_type: *double, description: "Macro F1 against verdicts."}
      - {name: mv_mcc, data_type: *double, description: "MCC against verdicts."}
      - {name: expert_accuracy, data_type: *double, description: "Accuracy against random expert labels."}
      - {name: skill, data_type: *double, description: "The mean of `aq_skill_metric` against controls and against verdicts."}
      - {name: smoothed_accuracy, data_type: *double, description: "The accuracy that consistency uses. Of the whole project, on every row."}
      - {name: n_repeated, data_type: bigint, description: "Tasks that they voted on again in a later round."}
      - {name: self_agreement, data_type: *double, description: "The share of those on which they gave the same label."}
      - {name: seconds_per_task, data_type: *double, description: "Their median time per task."}
      - {name: is_too_fast, data_type: boolean, description: "Far faster than their peers; NULL without times."}
      - {name: is_often_overdue, data_type: boolean, description: "Many of their pages expired."}
      - {name: is_volume_outlier, data_type: boolean, description: "Far more or far fewer answers than their peers."}
      - {name: is_single_answer, data_type: boolean, description: "The same answer whatever the task."}
      - {name: is_control_gamer, data_type: boolean, description: "Much better on controls than on other tasks; NULL without both."}
      - {name: is_drifting, data_type: boolean, description: "Their use of a label moved more than their peers' did."}
      - {name: drift, data_type: string, description: "Which way, and on which label."}
      - {name: estimated_accuracy, data_type: *double, description: "Accuracy under the Dawid-Skene model. This and the next five are of the whole project, on every row."}
      - {name: estimated_accuracy_ci_low, data_type: *double, description: "The lower end of its interval."}
      - {name: estimated_accuracy_ci_high, data_type: *double, description: "The upper end of its interval."}
      - {name: informedness, data_type: *double, description: "How closely their answers follow what all other evidence implies, from -1 to 1: 0 for guessing, 1 for perfect, and below 0 for the opposite."}
      - {name: action, data_type: string, description: "`keep`, `retrain`, `remove` or `needs_evidence`."}
      - {name: action_reason, data_type: string, description: "Why, in words that can be shown to them: the counts, what they were compared with, and any cause."}
      - {name: n_reviewed, data_type: bigint, description: "Answers in this period that a reviewer approved or rejected."}
      - {name: acceptance_rate, data_type: *double, description: "The share of those that were approved."}
      - {name: acceptance_rate_ci_low, data_type: *double, description: "The lower end of its interval."}
      - {name: acceptance_rate_ci_high, data_type: *double, description: "The upper end of its interval."}
      - *question
      - {name: leniency, data_type: *double, description: "For ratings: how much higher they rate than the average worker, or than controls and experts. Of the whole project."}
      - {name: noise, data_type: *double, description: "The standard deviation of their ratings beyond that. Of the whole project."}
      - {name: control_mae, data_type: *double, description: "For ratings: the mean distance from control labels."}
      - {name: mv_mae, data_type: *double, description: "For ratings: the mean distance from the tasks' means."}
      - {name: expert_mae, data_type: *double, description: "For ratings: the mean distance from random expert labels."}
      - {name: control_micro_f1, data_type: *double, description: "For multi-select: F1 of their ticks against control labels."}
      - {name: mv_micro_f1, data_type: *double, description: "For multi-select: F1 of their ticks against verdicts."}
      - {name: expert_micro_f1, data_type: *double, description: "For multi-select: F1 of their ticks against random expert labels."}
      - {name: control_span_f1, data_type: *double, description: "For spans: their F1 against control labels."}
      - {name: mv_span_f1, data_type: *double, description: "Their F1 against verdicts."}
      - {name: expert_span_f1, data_type: *double, description: "Their F1 against random expert labels."}
      - {name: expert_span_precision, data_type: *double, description: "The share of their spans that experts confirm."}
      - {name: expert_span_recall, data_type: *double, description: "The share of the experts' spans that they found."}
      - {name: missed_rate, data_type: *double, description: "The share of the best spans or boxes on their tasks that they missed. This and the next three are of the whole project."}
      - {name: wrong_label_rate, data_type: *double, description: "The share that they gave another label."}
      - {name: wrong_boundary_rate, data_type: *double, description: "The share that they gave other ends."}
      - {name: extra_rate, data_type: *double, description: "The share of their own spans that touch no best span."}
      - &position_bias {name: position_bias, data_type: *double, description: "For pairs: their share of answers for the item shown left, less the share for the right."}
      - &bias_low {name: position_bias_ci_low, data_type: *double, description: "The lower end of the position bias's interval."}
      - &bias_high {name: position_bias_ci_high, data_type: *double, description: "The upper end of the position bias's interval."}
      - &is_biased {name: is_position_biased, data_type: boolean, description: "They clearly favour one side, and more than other people do on the same tasks."}
      - {name: form_action, data_type: string, description: "One action over all of the project's questions."}
      - {name: weak_questions, data_type: string, description: "The questions on which their action is `retrain` or `remove`."}
      - {name: camp, data_type: string, description: "`A`, `B` and so on, where the team falls into groups that differ in a steady way. Of the whole project."}
      - {name: n_checked, data_type: bigint, description: "Their answers that an expert or a reviewer saw. Of the whole project."}
      - {name: control_box_f1, data_type: *double, description: "For boxes: their F1 against control labels."}
      - {name: mv_box_f1, data_type: *double, description: "For boxes: their F1 against verdicts."}
      - {name: expert_box_f1, data_type: *double, description: "For boxes: their F1 against random expert labels."}
      - {name: control_word_error_rate, data_type: *double, description: "For texts: their word error rate against control labels."}
      - {name: mv_word_error_rate, data_type: *double, description: "For texts: their word error rate against verdicts."}
      - {name: expert_word_error_rate, data_type: *double, description: "For texts: their word error rate against random expert labels."}
      - {name: dropped_rate, data_type: *double, description: "The share of the best texts' words that they dropped, over the whole project."}
      - {name: added_rate, data_type: *double, description: "The words that they added, for each of those."}
      - {name: changed_rate, data_type: *double, description: "The share that they changed."}

  - name: aq_worker_pairs
    description: "One row per project, question and pair of workers with enough shared tasks."
    config: {tags: [aq_workers]}
    columns:
      - *project
      - *worker_id
      - {name: other_worker_id, data_type: string, description: "The worker whose id sorts later."}
      - {name: n, data_type: bigint, description: "Tasks that both voted on."}
      - {name: agreement, data_type: *double, description: "The share on which they agree."}
      - {name: cohen_kappa, data_type: *double, description: "Their agreement beyond chance."}
      - *null_reason
      - *question

  - name: aq_judges
    description: "One row per project, question, period, model and reference."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *period
      - *period_start
      - &model {name: worker_id, data_type: string, description: "In the marts of judges: the model."}
      - &reference {name: reference, data_type: string, description: "What the model is scored against: `expert`, `verdict` or `single_vote`; `none` if nobody has checked it."}
      - {name: n, data_type: bigint, description: "Tasks scored."}
      - {name: accuracy, data_type: *double, description: "The model's accuracy against the reference."}
      - {name: human_accuracy, data_type: *double, description: "A held-out human's, on the same tasks."}
      - {name: difference, data_type: *double, description: "The model's less the human's."}
      - {name: ci_low, data_type: *double, description: "The lower end of the difference's interval."}
      - {name: ci_high, data_type: *double, description: "Its upper end."}
      - {name: verdict_agreement, data_type: *double, description: "The share of those tasks on which the model gives the verdict of all human votes."}
      - *question
      - {name: is_main, data_type: boolean, description: "Whether this is the reference that gates and the summary use."}
      - {name: can_stand_in, data_type: string, description: "Whether the model can stand in for a person: `yes`, `no` or `unclear`."}
      - {name: stand_in_reason, data_type: string, description: "Why."}
      - {name: weak_slices, data_type: string, description: "On the row of `all`: the slice values on which it clearly cannot."}
      - {name: accuracy_ci_low, data_type: *double, description: "The lower end of the accuracy's interval."}
      - {name: accuracy_ci_high, data_type: *double, description: "The upper end of the accuracy's interval."}
      - {name: cohen_kappa, data_type: *double, description: "Its agreement with the reference beyond chance. A constant answer has 0."}
      - {name: cohen_kappa_ci_low, data_type: *double, description: "The lower end of its interval."}
      - {name: cohen_kappa_ci_high, data_type: *double, description: "The upper end of its interval."}
      - {name: spearman, data_type: *double, description: "On a scale: its rank correlation with the reference; NULL for a constant answer."}
      - {name: spearman_ci_low, data_type: *double, description: "The lower end of its interval."}
      - {name: spearman_ci_high, data_type: *double, description: "The upper end of its interval."}
      - {name: leniency, data_type: *double, description: "On a scale: how much higher it rates than the reference."}
      - {name: leniency_ci_low, data_type: *double, description: "The lower end of its interval."}
      - {name: leniency_ci_high, data_type: *double, description: "The upper end of its interval."}
      - {name: mae, data_type: *double, description: "On a scale: its mean distance from the reference."}
      - *position_bias
      - *bias_low
      - *bias_high
      - *is_biased
      - {name: coverage, data_type: *double, description: "The share of its tasks that it answered."}
      - {name: self_agreement, data_type: *double, description: "How often two of its runs on a task give the same answer."}

  - name: aq_control_tasks
    description: "One row per project, question and control task."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *task_id
      - {name: control_label, data_type: string, description: "The label taken as right; of several, the one given most."}
      - {name: commonest_answer, data_type: string, description: "The crowd's commonest answer."}
      - {name: n_answers, data_type: bigint, description: "Scored answers, one per worker."}
      - {name: n_repeats, data_type: bigint, description: "Later answers by the same workers."}
      - {name: accuracy, data_type: *double, description: "The share of scored answers that are right; for rankings, boxes and texts, how alike they are to its label."}
      - {name: is_suspect, data_type: boolean, description: "The crowd contradicts the control label."}
      - {name: is_too_easy, data_type: boolean, description: "Everyone gets it right."}
      - {name: is_overexposed, data_type: boolean, description: "The same workers meet it again and again."}
      - *question
      - *task_text

  - name: aq_queue
    description: "One row per project, queue and task to send out."
    config: {tags: [aq_queues]}
    columns:
      - *project
      - {name: queue, data_type: string, description: "`expert_audit`, `reannotation`, `spot_check`, `control_candidate`, `relabel`, `worker_review` or `comparison`."}
      - *task_id
      - {name: rank, data_type: integer, description: "The place in the queue, from 1."}
      - *verdict
      - {name: reason, data_type: string, description: "Why the task is in the queue."}
      - {name: sample, quote: true, data_type: string, description: "`random` or `targeted`: hand it back with the answers."}
      - {name: reviewed_worker_id, data_type: string, description: "In `worker_review`: the worker whose answer is to be reviewed."}
      - *task_text
      - *question
      - {name: questions, data_type: string, description: "All the questions for which the task is in the queue, joined by a bar. `question` is the first in need."}
      - *left_item
      - *right_item

  - name: aq_overlap_plan
    description: "One row per project, question and number of votes a task, from 1 to 15."
    config: {tags: [aq_queues]}
    columns:
      - *project
      - {name: n_votes, data_type: integer, description: "Votes a task."}
      - {name: expected_accuracy, data_type: *double, description: "How often the verdict would be right; for ratings, the reliability of their mean."}
      - *ci_low
      - *ci_high
      - {name: basis, data_type: string, description: "`measured` from real votes against known answers, or `modelled`."}
      - {name: reference, data_type: string, description: "What stands for the truth: `expert`, `control` or `best_label`; `icc` for ratings."}
      - {name: n_tasks, data_type: bigint, description: "Tasks behind the figure."}
      - *null_reason
      - {name: is_ceiling, data_type: boolean, description: "Nothing shows how often workers err together, so do not count on more than this."}
      - {name: target_accuracy, data_type: *double, description: "The value of `aq_target_accuracy`."}
      - {name: votes_needed, data_type: integer, description: "The fewest votes that reach the target, on every row; NULL if 15 do not. Ratings may need more."}
      - *question
      - {name: adaptive_votes, data_type: *double, description: "The mean votes bought, if voting stops once the verdict of `n_votes` is settled; NULL for ratings."}
      - {name: cost, data_type: *double, description: "What `n_votes` cost a task, with `aq_costs`."}
      - {name: adaptive_cost, data_type: *double, description: "What `adaptive_votes` cost a task."}
      - {name: advice, data_type: string, description: "The cheapest way to the target in one sentence, on every row."}

  - name: aq_input_report
    description: "One row per project, question and outcome. A question's counts sum to the rows that could answer it."
    config: {tags: [aq_gates]}
    columns:
      - *project
      - {name: outcome, data_type: string, description: "`vote`, `control`, `model_vote`, or why the rows are set aside."}
      - {name: n, data_type: bigint, description: "Rows."}
      - *question

  - name: aq_input_warnings
    description: "One row per project, question and kind of doubt about the input."
    config: {tags: [aq_gates]}
    columns:
      - *project
      - *question
      - {name: code, data_type: string, description: "The warning's stable name, for `aq_accept_warnings`."}
      - {name: n_rows, data_type: bigint, description: "The rows that it concerns."}
      - {name: message, data_type: string, description: "The likely cause, and how to mend it."}
      - {name: blocks_pass, data_type: boolean, description: "Whether the status is at best `inconclusive` while it stands."}

  - name: aq_votes
    description: "One row per vote, to drill from a figure to the answers behind it."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - *task_id
      - {name: round, data_type: integer, description: "1 for the first annotation."}
      - {name: period, data_type: string, description: "The period of the round's first vote; never `all`."}
      - *worker_id
      - {name: label, data_type: string, description: "The worker's answer."}
      - *verdict
      - {name: best_label, data_type: string, description: "In round 1: the label to ship."}
      - {name: expert_label, data_type: string, description: "An expert's label, random or targeted."}

  - name: aq_slices
    description: "One row per project, question, slice value, headline metric and label. It is empty without the var `aq_slices`."
    config: {tags: [aq_consistency]}
    columns:
      - *project
      - *question
      - {name: slice, data_type: string, description: "The column, as `aq_slices` names it."}
      - {name: slice_value, data_type: string, description: "Its value; `(none)` where it is empty."}
      - *comparison
      - *metric
      - *label
      - {name: value, data_type: *double, description: "The metric, on this value's own answers."}
      - {name: n, data_type: bigint, description: "Tasks behind the value."}
      - {name: n_votes, data_type: bigint, description: "First-round votes with this value."}
      - *ci_low
      - *ci_high
      - {name: difference, data_type: *double, description: "The value less the mean of the slice's other values, weighed by their tasks."}
      - {name: is_different, data_type: boolean, description: "Whether that is more than chance, given how many differences the project tests."}

  - name: aq_rankings
    description: "One row per project, question of pairs or rankings, ranker and item."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - {name: ranked_by, data_type: string, description: "`humans`, or a model's id."}
      - {name: item, data_type: string, description: "What is compared."}
      - {name: score, data_type: *double, description: "Its Bradley-Terry score: a natural log, centred in its group."}
      - *ci_low
      - *ci_high
      - {name: rank, data_type: integer, description: "Its place in its group, from 1."}
      - {name: rank_low, data_type: integer, description: "The best place that its interval allows."}
      - {name: rank_high, data_type: integer, description: "The worst."}
      - {name: n, data_type: bigint, description: "Answers that compare it."}
      - {name: item_group, data_type: integer, description: "Items that comparisons connect share a group, and 1 is the largest. Scores of different groups cannot be compared."}
      - {name: is_weighted, data_type: boolean, description: "Whether unreliable workers counted for less."}

  - name: aq_boxes
    description: "One row per project, question, task and object that a worker or an expert drew."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - *task_id
      - {name: x_min, data_type: *double, description: "The left edge, in the input's unit."}
      - {name: y_min, data_type: *double, description: "The top edge."}
      - {name: x_max, data_type: *double, description: "The right edge."}
      - {name: y_max, data_type: *double, description: "The bottom edge."}
      - {name: label, data_type: string, description: "The object's likeliest label."}
      - {name: n_votes, data_type: integer, description: "The workers who drew it."}
      - {name: probability, data_type: *double, description: "The chance that it is real and has that label; NULL where nothing checks any box."}
      - {name: is_best, data_type: boolean, description: "Whether it ships."}

  - name: aq_systems
    description: "One row per project, question, scorer, system and label."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - &scored_by {name: scored_by, data_type: string, description: "`humans`, or a model's id."}
      - &system {name: system, data_type: string, description: "The model or product whose output was judged."}
      - &share_of {name: label, data_type: string, description: "The label whose share is given; NULL for a mean rating."}
      - {name: value, data_type: *double, description: "Its mean rating or share. A judge's is corrected by the tasks that people checked."}
      - *ci_low
      - *ci_high
      - {name: rank, data_type: integer, description: "Its place on the prompts that the systems share, from 1 for the highest, or the lowest under `lower_is_better`."}
      - {name: rank_low, data_type: integer, description: "The best place that the differences allow."}
      - {name: rank_high, data_type: integer, description: "The worst."}
      - {name: n, data_type: bigint, description: "Tasks scored."}
      - {name: raw_value, data_type: *double, description: "A judge's figure before it is corrected."}

  - name: aq_system_differences
    description: "One row per project, question, scorer, label and two systems, in both orders."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - *scored_by
      - *system
      - {name: other_system, data_type: string, description: "The system that it is set against."}
      - *share_of
      - {name: difference, data_type: *double, description: "Its figure less the other's, on the prompts that they share; NULL if they share none."}
      - {name: ci_low, data_type: *double, description: "The lower end of an interval that holds for all pairs at once."}
      - {name: ci_high, data_type: *double, description: "Its upper end."}
      - {name: is_different, data_type: boolean, description: "Whether that interval leaves out 0."}
      - {name: n, data_type: bigint, description: "Prompts that they share."}
      - {name: n_to_tell, data_type: bigint, description: "The further prompts that would probably show a gap of this size; NULL if no affordable number would."}

  - name: aq_task_labels
    description: "One row per project, question, task and label that got a vote in round 1. Spans are in `aq_spans`."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - *task_id
      - {name: label, data_type: string, description: "A class, a rating or an option."}
      - {name: n_votes, data_type: integer, description: "The votes that give it."}
      - {name: vote_share, data_type: *double, description: "Their share of the task's votes. The shares of options need not add up to 1."}

  - name: aq_spans
    description: "One row per project, question of spans, task and span that was marked in round 1 or is best."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - *task_id
      - {name: span_start, data_type: integer, description: "Its first position."}
      - {name: span_end, data_type: integer, description: "The position after its last."}
      - {name: label, data_type: string, description: "Its label."}
      - {name: n_votes, data_type: integer, description: "Workers who marked exactly this span."}
      - {name: probability, data_type: *double, description: "The chance that a span with this label is there, whatever its exact ends."}
      - {name: is_best, data_type: boolean, description: "Whether it is one of the spans to ship."}

  - name: aq_judge_labels
    description: "One row per project, question, period, model, reference and label of a choice."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - *period
      - *period_start
      - *model
      - *reference
      - {name: label, data_type: string, description: "The label."}
      - {name: n_reference, data_type: bigint, description: "Checked tasks that have it as their reference."}
      - {name: precision, data_type: *double, description: "The share of the model's answers with this label that are right."}
      - {name: recall, data_type: *double, description: "The share of its cases that the model found."}
      - {name: recall_ci_low, data_type: *double, description: "The lower end of its interval."}
      - {name: recall_ci_high, data_type: *double, description: "The upper end of its interval."}
      - {name: n_tasks, data_type: bigint, description: "Tasks that the model answered, checked or not."}
      - {name: share, data_type: *double, description: "The share of those that it gave this label."}
      - {name: corrected_share, data_type: *double, description: "That share, corrected for the model's errors on the checked tasks."}
      - {name: ci_low, data_type: *double, description: "The lower end of the corrected share's interval."}
      - {name: ci_high, data_type: *double, description: "Its upper end."}

  - name: aq_judge_confusion
    description: "One row per project, question, period, model, reference and confusion cell that is not empty."
    config: {tags: [aq_accuracy]}
    columns:
      - *project
      - *question
      - *period
      - *period_start
      - *model
      - *reference
      - *reference_label
      - *assigned_label
      - {name: n, data_type: bigint, description: "Tasks in the cell."}

  - name: aq_todos
    description: "One row per project and thing to do this week."
    config: {tags: [aq_queues]}
    columns:
      - *project
      - *question
      - {name: rank, data_type: integer, description: "Its place in the project's list, from 1."}
      - {name: code, data_type: string, description: "Its stable name, such as `retrain_workers` or `send_relabel`. "}
      - {name: n, data_type: bigint, description: "Its size, in workers, tasks, votes or rows."}
      - {name: todo, data_type: string, description: "What to do, with names."}
      - {name: is_of_form, data_type: boolean, description: "Whether it covers all of the project's questions, and only stands under the first."}
      - {name: cost, data_type: *double, description: "What the votes or checks that it asks for cost, with `aq_costs`."}

  - name: aq_deliveries
    description: "One row per project, question and delivery: is it accepted? It is empty without the var `aq_deliveries`."
    config: {tags: [aq_gates]}
    columns:
      - *project
      - *question
      - {name: delivery, data_type: string, description: "The values of the columns that `aq_deliveries` names, joined by a bar."}
      - {name: status, data_type: string, description: "`pass` (accepted), `fail` (refused) or `inconclusive`."}
      - {name: decided_by, data_type: string, description: "The gate, warning or finding that set it."}
      - {name: evidence, data_type: string, description: "What it rests on: `experts`, `reviews`, `controls`, or `agreement` alone."}
      - {name: gate, data_type: string, description: "The gate that decided or, where a warning or a finding did, the one that weighed most."}
      - {name: value, data_type: *double, description: "That gate's value, on this delivery's own answers."}
      - *ci_low
      - *ci_high
      - {name: threshold, data_type: *double, description: "Its limit."}
      - {name: is_built_in, data_type: boolean, description: "Whether that limit is the package's own."}
      - {name: n_tasks, data_type: bigint, description: "Tasks that it answered, rejected work included."}
      - {name: n_checked, data_type: bigint, description: "Its tasks with a random expert label or, where reviews are the evidence, its reviewed answers."}
      - {name: n_to_check, data_type: bigint, description: "The further random checks that would probably decide. It is 0 once decided, and NULL if the figure is too near its limit."}
      - {name: diagnosis, data_type: string, description: "The reason in words. It names no other delivery."}
      - {name: is_tested, data_type: boolean, description: "Whether a refusal fails the build. With `aq_gate_period: latest`, older deliveries are not tested."}

  - name: aq_history
    description: "One row per build, project, question and period that is `all` or tested. It is only ever appended to."
    config: {tags: [aq_gates]}
    columns:
      - &build_id {name: build_id, data_type: string, description: "dbt's `invocation_id` of the run that judged the labels."}
      - &recorded_at {name: built_at, data_type: timestamp, description: "When that run started, in UTC."}
      - *project
      - *question
      - *period
      - *is_tested
      - {name: status, data_type: string, description: "The scorecard's status."}
      - {name: decided_by, data_type: string, description: "The gate, warning or finding that set it."}
      - {name: evidence, data_type: string, description: "What it rested on."}
      - {name: gate, data_type: string, description: "The gate that decided or, where a warning or a finding did, the one that weighed most."}
      - {name: value, data_type: *double, description: "That gate's value."}
      - *ci_low
      - *ci_high
      - {name: threshold, data_type: *double, description: "Its limit."}
      - {name: n_tasks, data_type: bigint, description: "Tasks with a first-round vote."}
      - {name: n_votes, data_type: bigint, description: "First-round votes."}
      - {name: diagnosis, data_type: string, description: "The scorecard's diagnosis."}
      - {name: finding_codes, data_type: string, description: "Its codes, joined by commas."}
      - {name: warning_codes, data_type: string, description: "The input warnings that were not accepted, joined by commas."}
      - {name: named_workers, data_type: string, description: "The workers with `retrain` or `remove`, as a JSON object from id to action."}
      - {name: read_at, data_type: timestamp, description: "When the input was read. It is before `built_at` after a partial build or a retry."}
      - {name: package_version, data_type: string, description: "The version of the package."}

  - name: aq_notices
    description: "One row per thing that a person should hear of. It is only ever appended to."
    config: {tags: [aq_gates]}
    columns:
      - *build_id
      - *recorded_at
      - *project
      - *question
      - {name: code, data_type: string, description: "What kind of news it is, such as `status_changed` or `alert`."}
      - {name: subject, data_type: string, description: "The status, period, warning code, or action and worker that it is about."}
      - {name: message, data_type: string, description: "The notice in words."}

exposures:
  - name: aq_report
    label: Annotation quality report
    type: dashboard
    description: The offline HTML report that `make report` writes, with a board per project.
    owner: {name: annotation_quality}
    depends_on:
      - ref('aq_scorecard')
      - ref('aq_metrics')
      - ref('aq_gates')
      - ref('aq_changes')
      - ref('aq_confusion')
      - ref('aq_credibility')
      - ref('aq_workers')
      - ref('aq_control_tasks')
      - ref('aq_queue')
      - ref('aq_overlap_plan')
      - ref('aq_input_report')
      - ref('aq_input_warnings')
      - ref('aq_todos')
      - ref('aq_tasks')
      - ref('aq_votes')
      - ref('aq_slices')
      - ref('aq_deliveries')
      - ref('aq_rankings')
      - ref('aq_spans')
      - ref('aq_judges')
      - ref('aq_judge_labels')
      - ref('aq_judge_confusion')
