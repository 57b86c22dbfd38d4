{#
    Every threshold of the package, with its reason. These are not vars: the measured rates in the docs hold
    for these values. A name that ends in _z counts standard errors.
#}
{% macro limits() %}
    {% set text %}
    # Inputs
    max_classes: 5000  # A worker's confusion matrix grows with the square of it.
    max_questions: 200  # Long rubrics have a few dozen. More names are free text.
    max_options: 200  # Each is fitted for every task, ticked or not.
    max_option_sets: 50000  # The alphas of sets compare every two that occur.
    max_ranked_items: 2000  # A ranking's intervals need a matrix of all items by all items.
    max_offset: 1000000000  # Longer than any text. Larger numbers are ids or times.
    max_slices: 10  # Each is one more pass over the votes.
    max_slice_values: 1000  # Each has a bootstrap of its own. More values are ids.
    min_scale_points: 3  # Two labels are the same whether ordered or not.
    max_scale_points: 101  # Up to a scale of 0 to 100, the best label is one of its points.
    max_undeclared_share: 0.05  # More than stray typos: aq_labels is probably incomplete.
    min_free_text_labels: 50  # A small project can have mostly distinct labels by chance.
    min_free_text_share: 0.5  # Real classes recur; remarks do not.
    min_free_text_length: 15  # Letters. Fewer answers than min_free_text_labels are remarks if they are distinct and this long.
    min_label_filled_share: 0.8  # A column that is emptier may hold notes, and not the label.
    max_counted_votes: 1000  # For one label of a task, in a table of counts.
    max_round: 1000000  # Larger numbers are ids or times.
    late_repeat_days: 14  # A worker who returns to a task this late is not correcting a slip.
    max_listed_labels: 10  # Keeps a message readable.
    max_listed_columns: 25  # The same.
    max_message_length: 900  # The same.
    max_listed_workers: 20  # The same.
    max_summary_todos: 5  # The same.
    max_listed_errors: 5  # The same.
    max_summary_rows: 20  # Projects and warnings that fit in a terminal.

    # Doubts about the reading. Above these shares of a question's rows, a doubt blocks a pass.
    max_conflicting_share: 0.05  # People rarely answer one task twice at the same moment.
    max_superseded_share: 0.2  # More than corrections: the ids do not tell answers apart.
    max_unread_share: 0.2  # Rows without an id or a label. What is left may be the easy part.
    max_dropped_share: 0.4  # Rejected or skipped work. Strict reviews reject up to a third.
    max_bad_span_share: 0.05  # More than slips: the ends may be inclusive, or lengths.
    max_twin_share: 0.05  # Of the ids. A few can differ only in case or a zero by chance.
    min_twin_tasks: 3  # The same, in a small project.
    max_wave_share: 0.05  # Rows of a later round that is really a wave. They are in no figure.
    min_new_in_wave_share: 0.5  # A re-annotation mostly repeats tasks, and a wave mostly brings new ones.
    max_foreign_share: 0.2  # Labels or ids that match nothing else. Fewer can be a rare class or a typo.
    min_foreign_rows: 10  # Fewer can be chance.
    max_no_answer_share: 0.01  # Answers such as NA, on which raters would seem to agree.
    stray_min_rows: 10  # Fewer times have no bulk to be far from.
    stray_share: 0.02  # Of the rows at each end, which may be strays.
    stray_max_rows: 100  # More rows than this are a real pilot, or work that resumed.
    stray_days: 300  # Catches a wrong year, and spares a pause.
    stray_batch_days: 7  # A batch's first few rows this long before the rest do not decide its place.
    earliest_year: 1990  # Earlier times are zeros or misread numbers.

    # Audits
    audit_z: 3  # One random audit in 370 crosses it, for each sign.
    audit_easier_gap: 0.05  # In mean rank. An easy sample flatters, so a small gap counts.
    audit_harder_gap: 0.1  # Relabelling alone makes the other tasks a little easier.
    audit_overlap_ratio: 1.25  # More votes than the other tasks have: these were served to many.
    audit_class_gap: 0.1  # In a verdict's share.
    audit_min_tasks: 10  # Fewer cannot show a pattern, and prove nothing either.
    calibration_max_tasks: 5000  # Far more than a handful of weights need.
    evidence_min_audited: 20  # Gives an interval about 30 points wide.
    evidence_min_controls: 10  # Control tasks have many answers each.
    min_shipped_mcc: 0.2  # Below it, labels owe their accuracy to one common class.
    min_other_audited: 3  # Audited tasks outside the commonest class, without which MCC is noise.
    outranking_audit_tasks: 50  # An audit this large that has not failed the labels says more than low agreement.

    # Control tasks
    suspect_min_answers: 5  # Fewer people can all be wrong by chance.
    suspect_rating_gap: 1.5  # Standard deviations of a control's answers, between their mean and its label.
    too_easy_min_answers: 10  # Even a control that is 75% right often gets fewer in a row.
    overexposed_min_repeats: 5  # A few repeats are accidents.
    overexposed_repeat_share: 0.5  # Half of its workers may then know it by heart.

    # Workers whose tasks have an unusual mix of classes. All three gaps must show.
    unusual_min_gap: 0.05  # A smaller one hardly moves a posterior.
    unusual_z: 3  # Every worker and class is tested.
    unusual_odds_ratio: 1.75  # Five points mean little near a half.
    unusual_min_class_share: 0.01  # Rarer classes are too noisy, and too many.
    unusual_prior_tasks: 5  # Imagined tasks of the usual mix, so that no share is 0.
    escalated_overlap_ratio: 1.1  # Tasks with extra votes may have been picked for their first votes.

    # Workers' intervals: the standard error that shared errors add, as measured on public data
    shared_error: 0.06  # Without an audit.
    audited_shared_error: 0.03  # With a full one.
    full_audit_tasks: 100  # The audit at which the second figure was measured.

    # Worker actions
    judge_min_answers: 20  # On fewer, an accuracy is uncertain by 20 points.
    judge_min_usual_informedness: 0.2  # When the median worker is near guessing, nobody is a yardstick.
    remove_min_answers: 50  # Losing work needs more evidence than retraining does.
    remove_z: 3  # Keeps the honest workers removed under 1%.
    guessing_informedness: 0.1  # Practically guessing, however many answers show that it is not 0.
    far_worse_informedness_ratio: 0.25  # Of the median worker's: enough by itself.
    worse_informedness_ratio: 0.5  # Of the median worker's: enough together with many more errors.
    far_more_errors_ratio: 1.75  # Of the median worker's errors.
    behind_accuracy_gap: 0.05  # A smaller gap is not worth a training.
    behind_accuracy_z: 2  # About 95% sure.
    behind_informedness_ratio: 0.7  # Finds those who miss a rare class and still have a high accuracy.
    behind_informedness_z: 2.33  # 99% sure, since it is a second chance to be accused.
    sound_accuracy_gap: 0.15  # Keeping needs proof only that the worker is not far behind.
    sound_z: 2  # About 95% sure.
    guessing_acceptance_gap: 0.1  # An acceptance rate this close to chance is practically guessing.
    review_min_tasks: 10  # Asked of a worker who has enough answers checked and is still in doubt.

    # Red flags
    fast_min_tasks: 10  # A median of fewer times is noise.
    fast_speed_ratio: 3  # Honest workers differ in speed by a factor of about 2.
    overdue_min_pages: 3  # Anyone is interrupted once or twice.
    overdue_min_share: 0.1  # Fewer expired pages do not hold a project up.
    overdue_peer_ratio: 2  # A short time limit makes everyone overdue.
    overdue_z: 2.33  # 99% sure.
    volume_min_workers: 5  # A median needs peers.
    volume_min_answers: 20  # One answer against five is no outlier.
    volume_ratio: 4  # Part-time and full-time workers differ by less.
    volume_z: 3  # In robust deviations of the log volume.
    single_answer_min_due: 5  # Tasks on which another answer was due.
    single_answer_max_share: 0.1  # Of those, so that a few slips do not hide the habit.
    gamer_min_gap: 0.15  # Controls are a little easier for everyone.
    gamer_z: 3  # Every worker is tested.
    drift_min_votes: 20  # In the period and in its baseline.
    drift_min_shift: 0.05  # A smaller shift is not worth a talk.
    drift_false_flag_rate: 0.001  # Per worker and period.

    # Worker pairs. A task with n votes has n (n - 1) / 2 pairs.
    pair_budget: 20000000  # Pairs of votes per question: a few seconds' work.
    pair_budget_per_vote: 10  # Lets the budget grow with a large question.

    # Queues and the overlap plan
    spot_checks_per_class: 5  # What someone will really read.
    candidates_per_class: 100  # Enough to renew a pool of controls.
    candidate_min_votes: 5  # Fewer votes agree by chance too often.
    plan_min_audited_tasks: 30  # A smaller audit says less than the model does.
    plan_min_measured_share: 0.8  # Tasks with extra votes are often the hard ones.
    plan_min_correlation: 0.15  # Between a task's votes, where nothing measures it. Public sets have up to 0.18.

    # Causes of change
    overlap_change: 0.15  # A change in the votes per task that moves verdicts by itself.
    moved_z: 3  # Every worker is tested.
    team_min_workers: 4  # Fewer can all be named.
    team_shift_share: 0.5  # Of the mean shift, which the median worker must have too.
    recovered_share: 0.5  # Of a fall, which must be won back.
    cause_min_share: 0.5  # A cause explains most of the change.
    class_mix_max_worker_share: 0.25  # Workers cannot move a share without disagreeing more or less.

    # Workers on ratings and multi-select. A loss is the squared distance from all other evidence.
    behind_loss_ratio: 1.5  # Of what the median worker would lose on the same tasks.
    behind_loss_gap: 0.1  # Of the answers' variance. A smaller gap is not worth a training.
    behind_loss_z: 2.33  # 99% sure, since losses are skewed.
    sound_loss_ratio: 2.5  # Keeping needs proof only that the worker is not far behind.
    sound_loss_gap: 0.3  # The same, where everyone is nearly always right.
    far_more_loss_ratio: 1.75  # As for errors on single labels.
    notable_leniency: 0.5  # Of the ratings' standard deviation: about half a point of five.
    single_answer_max_variance: 0.1  # Of the verdicts' variance on the same tasks.
    form_remove_share: 0.5  # Of the judged questions. Whoever fails on no more needs training on those.

    # Pairwise
    notable_position_bias: 0.1  # 55 against 45. Less hardly moves a ranking.
    position_bias_z: 3  # Every worker is tested.

    # Model judges. A skill is kappa, or on a scale a correlation.
    judge_margin: 0.1  # Of skill: how far behind a person a judge may be, and still stand in.
    judge_min_skill: 0.2  # Below it, a judge owes its accuracy to one common answer.
    judge_good_skill: 0.6  # The usual start of substantial agreement, where no second person sets the bar.

    # Slices
    slice_false_rate: 0.02  # Per project. It is under 1 in 20, since intervals are rough in their tails.

    # Diagnosis
    low_longitudinal_closeness: 0.2  # Two rounds that correlate by 0.6, as the limit on kappa asks.
    weak_option_ceiling: 0.6  # Of the interval, so that an option with two ticks is not named.
    weak_option_alpha: 0.4  # As for kappa.
    thin_tasks: 20  # Intervals on fewer are too wide to act on.
    low_accuracy: 0.8  # Where no gate sets a limit.
    low_accuracy_ceiling: 0.9  # An interval that reaches this, and the limit, may hide good work.
    low_kappa: 0.4  # The usual start of moderate agreement, where no gate sets a limit.
    low_longitudinal_kappa: 0.6  # Verdicts pool several votes, so they should agree better than votes do.
    high_control_accuracy: 0.85  # Clearly above the low limit.
    high_control_accuracy_floor: 0.6  # Of its interval, so that a few lucky answers do not count.
    agreeing_mv_accuracy: 0.8  # With three votes, even guessers reach 0.75.
    agreeing_kappa: 0.2  # Rules out agreement on one common class.
    missed_class_recall: 0.55  # About half of the class is lost.
    missed_class_ceiling: 0.8  # Of the interval, so that two misses in four do not count.
    rare_class_share: 0.1  # Kappa falls steeply below it, with the same workers.
    rare_class_agreement: 0.8  # Raw agreement that would give a fair kappa on even classes.
    few_votes: 5  # Beyond this many votes a task, more buy little.
    suspect_controls_share: 0.1  # Enough to cost a good worker ten points.
    too_easy_controls_share: 0.5  # Most of the pool tells nobody apart.
    overexposed_controls_share: 0.25  # Enough to lift a worker who remembers them.
    max_tie_rate: 0.1  # Each tie is decided by lot.
    max_control_mix_distance: 0.25  # Control accuracy then weighs the wrong classes.
    control_mix_min_controls: 10  # A smaller pool cannot match any mix.
    {% endset %}
    {# A pattern reads these lines many times faster than fromyaml does, and many models ask for them. #}
    {% set entries = modules.re.findall('(?m)^ +(\\w+): ([0-9.]+)', text) | map('join', '": ') %}
    {{ return(fromjson('{"' ~ entries | join(', "') ~ '}')) }}
{% endmacro %}
