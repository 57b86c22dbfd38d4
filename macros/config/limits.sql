{#
    Every threshold of the package, with its reason. These are not vars: the measured rates in the docs hold
    for these values. A name that ends in _z counts standard errors.
#}
{% macro limits() %}
    {% set text %}
    # Inputs
    max_classes: 5000  # A worker's confusion matrix grows with the square of it.
    max_undeclared_share: 0.05  # More than stray typos: aq_labels is probably incomplete.
    min_free_text_labels: 50  # A small project can have mostly distinct labels by chance.
    min_free_text_share: 0.5  # Real classes recur; remarks do not.
    max_round: 1000000  # Larger numbers are ids or times.
    late_repeat_days: 14  # A worker who returns to a task this late is not correcting a slip.
    max_listed_labels: 10  # Keeps a message readable.
    max_listed_errors: 5  # The same.
    max_summary_rows: 20  # Projects and warnings that fit in a terminal.

    # Control tasks
    suspect_min_answers: 5  # Fewer people can all be wrong by chance.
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

    # Causes of change
    overlap_change: 0.15  # A change in the votes per task that moves verdicts by itself.
    cause_min_share: 0.5  # A cause explains most of the change.
    class_mix_max_worker_share: 0.25  # Workers cannot move a share without disagreeing more or less.

    # Diagnosis
    thin_tasks: 20  # Intervals on fewer are too wide to act on.
    low_accuracy: 0.8  # Where no gate sets a limit.
    low_accuracy_ceiling: 0.9  # An interval that reaches this, and the limit, may hide good work.
    low_kappa: 0.4  # The usual start of moderate agreement, where no gate sets a limit.
    low_longitudinal_kappa: 0.6  # Verdicts pool several votes, so they should agree better than votes do.
    high_control_accuracy: 0.85  # Clearly above the low limit.
    high_control_accuracy_floor: 0.6  # Of its interval, so that a few lucky answers do not count.
    agreeing_mv_accuracy: 0.8  # With three votes, even guessers reach 0.75.
    agreeing_kappa: 0.2  # Rules out agreement on one common class.
    missed_class_recall: 0.5  # Most of the class is lost.
    suspect_controls_share: 0.1  # Enough to cost a good worker ten points.
    too_easy_controls_share: 0.5  # Most of the pool tells nobody apart.
    overexposed_controls_share: 0.25  # Enough to lift a worker who remembers them.
    max_tie_rate: 0.1  # Each tie is decided by lot.
    max_control_mix_distance: 0.25  # Control accuracy then weighs the wrong classes.
    control_mix_min_controls: 10  # A smaller pool cannot match any mix.
    measured_min_controls: 5  # Fewer control tasks say next to nothing of accuracy.
    measured_min_audited: 10  # The same for audited tasks, which have one verdict each.
    {% endset %}
    {# A pattern reads these lines many times faster than fromyaml does, and many models ask for them. #}
    {% set entries = modules.re.findall('(?m)^ +(\\w+): ([0-9.]+)', text) | map('join', '": ') %}
    {{ return(fromjson('{"' ~ entries | join(', "') ~ '}')) }}
{% endmacro %}
