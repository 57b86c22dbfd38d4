"""Every threshold of the package, with its reason.

These are not vars: the measured rates in the docs hold for these values. A name that ends in _Z counts
standard errors. `make generate` hands those that SQL names to the macro `limits`.
"""

# Inputs
MAX_CLASSES = 5000  # A worker's confusion matrix grows with the square of it.
MAX_QUESTIONS = 200  # Long rubrics have a few dozen. More names are free text.
MAX_OPTIONS = 200  # Each is fitted for every task, ticked or not.
MAX_OPTION_SETS = 50_000  # The alphas of sets compare every two that occur.
MAX_RANKED_ITEMS = 2000  # A ranking's intervals need a matrix of all items by all items.
MAX_ITEMS_OF_A_RANKING = 50  # They make 1,225 pairs, and nobody orders more by hand.
MAX_PAIRED_VOTES = 50  # Of a task's rankings, boxes or texts. With more, each meets only so many others.
MAX_WORDS = 20_000  # In one text, which is over two hours of speech.
MAX_LETTERS = 200_000  # The same. Comparing two texts takes the product of their lengths.
MAX_BOXES = 5000  # In one answer. Crowded public pictures have under a thousand.
MAX_BOX_ROTATION = 0.5  # Degrees. Less is a slip of the mouse, and moves no corner far.
MAX_OFFSET = 1_000_000_000  # Longer than any text. Larger numbers are ids or times.
MAX_SLICES = 10  # Each is one more pass over the votes.
MAX_SLICE_VALUES = 1000  # Each has a bootstrap of its own. More values are ids.
MAX_DELIVERIES = 10_000  # A year of daily batches from 25 vendors.
MIN_SCALE_POINTS = 3  # Two labels are the same whether ordered or not.
MAX_SCALE_POINTS = 101  # Up to a scale of 0 to 100, the best label is one of its points.
MAX_UNDECLARED_SHARE = 0.05  # More than stray typos: aq_labels is probably incomplete.
MIN_FREE_TEXT_LABELS = 50  # A small project can have mostly distinct labels by chance.
MIN_FREE_TEXT_SHARE = 0.5  # Real classes recur; remarks do not.
# Letters. Fewer answers than MIN_FREE_TEXT_LABELS are remarks if they are distinct and this long.
MIN_FREE_TEXT_LENGTH = 15
MIN_LABEL_FILLED_SHARE = 0.8  # A column that is emptier may hold notes, and not the label.
MAX_COUNTED_VOTES = 1000  # For one label of a task, in a table of counts.
MAX_ROUND = 1_000_000  # Larger numbers are ids or times.
LATE_REPEAT_DAYS = 14  # A worker who returns to a task this late is not correcting a slip.
MAX_LISTED_LABELS = 10  # Keeps a message readable.
MAX_LISTED_COLUMNS = 25  # The same.
MAX_MESSAGE_LENGTH = 900  # The same.
MAX_LISTED_WORKERS = 20  # The same.
MAX_SUMMARY_TODOS = 5  # The same.
MAX_LISTED_ERRORS = 5  # The same.
MAX_SUMMARY_ROWS = 20  # Projects and warnings that fit in a terminal.

# Doubts about the reading. Above these shares of a question's rows, a doubt blocks a pass.
MAX_CONFLICTING_SHARE = 0.05  # People rarely answer one task twice at the same moment.
MAX_SUPERSEDED_SHARE = 0.2  # More than corrections: the ids do not tell answers apart.
MAX_UNREAD_SHARE = 0.2  # Rows without an id or a label. What is left may be the easy part.
MAX_DROPPED_SHARE = 0.4  # Rejected or skipped work. Strict reviews reject up to a third.
MAX_BAD_SPAN_SHARE = 0.05  # More than slips: the ends may be inclusive, or lengths.
MAX_TWIN_SHARE = 0.05  # Of the ids. A few can differ only in case or a zero by chance.
MIN_TWIN_TASKS = 3  # The same, in a small project.
MAX_WAVE_SHARE = 0.05  # Rows of a later round that is really a wave. They are in no figure.
MIN_NEW_IN_WAVE_SHARE = 0.5  # A re-annotation mostly repeats tasks, and a wave mostly brings new ones.
MAX_FOREIGN_SHARE = 0.2  # Labels or ids that match nothing else. Fewer can be a rare class or a typo.
MIN_FOREIGN_ROWS = 10  # Fewer can be chance.
MAX_NO_ANSWER_SHARE = 0.01  # Answers such as NA, on which raters would seem to agree.
MIN_APART_SHARE = 0.8  # Of a judge's or the experts' labels. If nobody gives more, it is another coding.
MIN_APART_ROWS = 5  # Fewer can all be of a rare class.
MIN_SCALE_ROWS = 50  # Fewer ratings need not reach the ends of their scale.
MAX_OFF_SCALE_SHARE = 0.1  # Of a judge's ratings, beyond people's. A scale that starts one lower gives 0.2.
MIN_SCALE_OVERLAP = 0.5  # Of the two ranges together. Five points and ten give 0.44, five and seven 0.67.
MAX_FAR_SHARE = 0.4  # Of the ratings. More values beyond a gap are a part of the scale.
MAX_FAR_VARIANCE_SHARE = 0.05  # Far values that add more than this move the figures.
MIN_THOUSANDS_RATIO = 30  # Of the clear numbers to 1.2. From here on they are nearer to 1,200.
MAX_SILENT_SHARE = 0.01  # Unclear blanks, or answers that a file lacks. Fewer hardly move a figure.
MAX_SHORT_TASK_SHARE = 0.1  # Tasks with fewer answers than others. Some are always unfinished.
SHORT_TASK_SIZE_RATIO = 0.8  # Of the answers on full tasks. Where some mark nothing, the rest mark less.
MIN_UNDISPUTED_BLANKS = 20  # Empty tasks, and disputed ones. With so many, some dispute is about a blank.
MIN_EMPTY_GAP = 0.1  # Where an expert's blank means nothing applies, this many more workers agree.
CLEAR_EMPTY_GAP = 0.4  # With this many more, blanks in a queue are hardly just work that is left.
MAX_EDITED_SHARE = 0.05  # Answers that someone else saved last, or that started from a prediction.
MIN_STRANGER_SHARE = 0.5  # Of the shared tasks. A worker with as many lone ones may have done the same list.
MIN_FIXED_TICK_ANSWERS = 20  # Fewer can all have as many ticks by chance.
MAX_FRACTION = 1.5  # Boxes that all end within this are in fractions of the picture, and may pass its edge.
MAX_PERCENT = 110  # The same in percent.
MAX_SMALL_ANSWER_SHARE = 0.5  # Of the others' answers, in that reach. With more, the pictures are small.
MIXED_UNITS_FALSE_RATE = 0.001  # Per question.
STRAY_MIN_ROWS = 10  # Fewer times have no bulk to be far from.
STRAY_SHARE = 0.02  # Of the rows at each end, which may be strays.
STRAY_MAX_ROWS = 100  # More rows than this are a real pilot, or work that resumed.
STRAY_DAYS = 300  # Catches a wrong year, and spares a pause.
STRAY_BATCH_DAYS = 7  # A batch's first few rows this long before the rest do not decide its place.
EARLIEST_YEAR = 1990  # Earlier times are zeros or misread numbers.

# Audits
AUDIT_Z = 3  # One random audit in 370 crosses it, for each sign.
AUDIT_EASIER_GAP = 0.05  # In mean rank. An easy sample flatters, so a small gap counts.
AUDIT_HARDER_GAP = 0.1  # Relabelling alone makes the other tasks a little easier.
AUDIT_OVERLAP_RATIO = 1.25  # More votes than the other tasks have: these were served to many.
AUDIT_CLASS_GAP = 0.1  # In a verdict's share.
AUDIT_MIN_TASKS = 10  # Fewer cannot show a pattern, and prove nothing either.
CALIBRATION_MAX_TASKS = 5000  # Far more than a handful of weights need.
EVIDENCE_MIN_AUDITED = 20  # Gives an interval about 30 points wide.
EVIDENCE_MIN_CONTROLS = 10  # Control tasks have many answers each.
MIN_SHIPPED_MCC = 0.2  # Below it, labels owe their accuracy to one common class.
MIN_OTHER_AUDITED = 3  # Audited tasks outside the commonest class, without which MCC is noise.
# An audit near its limit, with a lower end within this share of the errors that the limit allows,
# says more than low agreement.
PROMISING_AUDIT_SLACK = 0.75

# How an audit is spread over the workers, periods, batches and slices
UNAUDITED_FALSE_RATE = 0.002  # How often a random audit is said to have left a part out, for each of those.
COVERING_AUDIT_TASKS = 300  # Enough for any project. A part that they would miss by chance is under 2%.
MAX_UNAUDITED_SHARE = 0.1  # With more, labels do not pass even if the rest could make up for the worst.
UNEVEN_AUDIT_Z = 2.8  # About one random audit in 100 is then weighed, which does it no harm.
UNEVEN_DAYS_Z = 3  # Periods test much the same, and weights for days can cost a quarter of an audit.
MIN_BAND_TASKS = 5  # Audited or due. Smaller parts share a weight with their neighbours.
QUOTA_SHARE = 0.8  # Of the parts, which must have just the same number of checks.
MIN_QUOTA = 3  # Fewer checks are often equal by chance.
MIN_QUOTA_PARTS = 4  # So are those of fewer parts, where the other tests are sharp enough.
QUOTA_SIZE_RATIO = 1.1  # Parts that are nearer in size need no weights.

# Experts who err
MIN_EXPERT_PAIRS = 20  # Tasks with two experts. Fewer hardly measure their error.
UNEQUAL_EXPERTS_Z = 2  # A false alarm only forgoes the allowance, and a miss inflates the figure.
MIN_EXPERT_QUALITY = 0.7  # Poorer experts are no reference, and allowing for them would only magnify noise.
# Of the allowance, which the lower end holds back: experts may err on the very tasks that the workers do.
SHARED_EXPERT_ERROR = 0.5

# Clusters
BUNDLES = 256  # Tasks or clusters are resampled in so many, which gives a standard error to within 5%.
FEW_CLUSTERS = 12  # So few can all be good by chance, so an imagined miss is a whole cluster.
MANY_CLUSTERS = 20  # So many miss a bad fifth once in 100 times.
WHOLE_CLUSTERS_RATIO = 0.4  # Of the groups that an audit drawn by task would meet.
MAX_COUNTED_CLUSTERS = 4096  # More audited clusters than this change no test.
MAX_TRIED_CLUSTERS = 3  # Spare columns. Each is one more pass over the rows.
MIN_TRIED_CLUSTERS = 10  # Fewer values are languages or vendors, which were chosen and not drawn.
MIN_CLUSTER_TASKS = 2  # On average. A column with fewer is an id or a text.
MAX_SPLIT_TASK_SHARE = 0.05  # Tasks with several values. A column with more describes the answers.
# Of an interval. A 95% interval that lacks this much holds the truth 91% of the time.
NOTABLE_WIDENING = 1.15
WIDENING_Z = 2.8  # Several columns are tried.

# Votes that are bought after a disagreement
ESCALATION_MIN_TASKS = 10  # With the first votes alone, and with more.
# Tasks with more votes that should all agree. To find none then has a chance of 0.001.
ESCALATION_MIN_DUE = 7
# Of those due, if these tasks were like the ones that stopped. They may be harder.
ESCALATION_OF_STOPPED = 0.03
ESCALATION_OF_OWN = 0.25  # Of those due by their own agreement, which no mix of tasks can lower.
ESCALATION_GAP = 0.1  # In agreement, between the tasks that stopped and the others.
ESCALATION_Z = 3  # Of last votes that side with more others than first votes do.
TIMED_ESCALATION_Z = 2  # The same, to trust the times once the rule is known.

# Classes that the labels miss
MIN_CLASS_RECALL = 0.5  # Below it, a class is mostly missed.
THIN_CLASS_CASES = 20  # On fewer, sound work often cannot show that recall.
RARE_CLASS_CASES = 5  # Due by how often a class ships. With fewer, it is pooled only with such classes.
# So many thin classes are judged together, since one of them would always be in doubt.
MIN_POOLED_CLASSES = 3
MISSED_CLASS_FALSE_RATE = 0.05  # Per project, of singling one out among them.
LEAST_RECALL_GAP = 0.1  # From that recall. Nearer, no affordable audit settles it.
MOST_RECALL_GAP = 0.4  # A few cases that are all found, or all missed, will hardly stay so.
MIN_KNOWN_CLASS_SHARE = 0.005  # Of the votes. A rarer label that is neither declared nor audited is a stray.
MIN_MISSED_POINT_CASES = 2  # One far miss on a scale is a slip.
MAX_CHECKED_POINTS = 11  # Up to a scale of 0 to 10, each point is checked as a class is.
NEAR_POINT_SHARE = 0.25  # Of the scale: a value this close to a point has found it.

# Control tasks
SUSPECT_MIN_ANSWERS = 5  # Fewer people can all be wrong by chance.
# Answers that are this much nearer to each other than to a control contradict it.
SUSPECT_LIKENESS_GAP = 0.15
SUSPECT_RATING_GAP = 1.5  # Standard deviations of a control's answers, between their mean and its label.
TOO_EASY_MIN_ANSWERS = 10  # Even a control that is 75% right often gets fewer in a row.
OVEREXPOSED_MIN_REPEATS = 5  # A few repeats are accidents.
OVEREXPOSED_REPEAT_SHARE = 0.5  # Half of its workers may then know it by heart.

# Workers whose tasks have an unusual mix of classes. All three gaps must show.
UNUSUAL_MIN_GAP = 0.05  # A smaller one hardly moves a posterior.
UNUSUAL_Z = 3  # Every worker and class is tested.
UNUSUAL_ODDS_RATIO = 1.75  # Five points mean little near a half.
UNUSUAL_MIN_CLASS_SHARE = 0.01  # Rarer classes are too noisy, and too many.
UNUSUAL_PRIOR_TASKS = 5  # Imagined tasks of the usual mix, so that no share is 0.
ESCALATED_OVERLAP_RATIO = 1.1  # Tasks with extra votes may have been picked for their first votes.

# Workers' intervals: the standard error that shared errors add, as measured on public data
SHARED_ERROR = 0.06  # Without an audit.
AUDITED_SHARED_ERROR = 0.03  # With a full one.
FULL_AUDIT_TASKS = 100  # The audit at which the second figure was measured.

# Worker actions
JUDGE_MIN_ANSWERS = 20  # On fewer, an accuracy is uncertain by 20 points.
JUDGE_MIN_USUAL_INFORMEDNESS = 0.2  # When the median worker is near guessing, nobody is a yardstick.
# With that many answers. Where fewer have them, those with fewer answers count too.
YARDSTICK_MIN_WORKERS = 5
FALSE_ACCUSATIONS = 0.05  # Of those who are named, and of the teams in which nobody is behind.
BEHIND_Z = 2  # The least evidence for an action, however many others are behind.
FORGIVEN_MISSES = 1.5  # Any one check may be the checker's slip, and a half makes a count continuous.
SMALL_SAMPLE_ANSWERS = 10  # On so few, the standard error of informedness is itself unsure by a half.
CLEARING_Z = 1.645  # One-sided 95%: clearing a worker takes less than accusing one.
REMOVE_Z = 3  # Keeps the honest workers removed under 1%.
GUESSING_INFORMEDNESS = 0.1  # Practically guessing, however many answers show that it is not 0.
FAR_WORSE_INFORMEDNESS_RATIO = 0.25  # Of the median worker's: enough by itself.
WORSE_INFORMEDNESS_RATIO = 0.5  # Of the median worker's: enough together with many more errors.
FAR_MORE_ERRORS_RATIO = 1.75  # Of the median worker's errors.
BEHIND_ACCURACY_GAP = 0.05  # A smaller gap is not worth a training.
BEHIND_INFORMEDNESS_RATIO = 0.7  # Finds those who miss a rare class and still have a high accuracy.
BEHIND_INFORMEDNESS_Z = 2.33  # 99% sure, since it is a second chance to be accused.
SOUND_ACCURACY_GAP = 0.15  # Keeping needs proof only that the worker is not far behind.
SOUND_Z = 2  # About 95% sure.
GUESSING_LOSS_SHARE = 0.8  # Of the way from the usual errors to a guesser's. A worker of 68% is at 0.57.
GUESSING_ACCEPTANCE_GAP = 0.1  # An acceptance rate this close to chance is practically guessing.
REVIEW_MIN_TASKS = 10  # Asked of a worker who has enough answers checked and is still in doubt.

# Like with like
# Of the usual disagreement. Tasks that are less hard stay within the gap to retrain.
HARDER_TASKS_SHARE = 0.1
HARDER_TASKS_Z = 2  # A false alarm only makes a worker's case rest on the shared tasks alone.
# Of the others' disagreement on the same tasks. A smaller gap is not worth a training.
MATCHED_GAP_SHARE = 0.1
COLLEAGUE_DAMPING = 0.8  # Under 1, so that a few tasks cannot set a whole group against the rest.
FAR_HARDER_TASKS_Z = 3.5  # To excuse guessing, which on a rare class never shows in agreement.
BETTER_COLLEAGUES_SHARE = 0.25  # Of those whom a worker meets. Fewer could be better by luck.
MIN_MATCHING_ANSWERS = 5  # By others, in a slice or class. Fewer do not show how hard it is.
UNMATCHED_SHARE = 0.5  # Of a worker's checks. With more, most of the case against them has no yardstick.
NEAR_RATING_DEVIATIONS = 0.6  # A rating this near its reference matches it: under one point of five.

# Causes of a worker's errors
MIX_UP_FALSE_RATE = 0.01  # Per worker, over all pairs of labels.
SWAP_MIN_SHARE = 0.7  # Of each of two labels' cases. Against best labels, a guesser can pass a half.
REVERSAL_Z = 3  # Every worker and pair of labels is tested.
REVERSED_CORRELATION = -0.3  # A guesser's is 0, and a careful reversed rater's about -0.8.

# Camps
MAX_CAMPS = 4  # More are tastes, and no camps.
CAMP_MIN_WORKERS = 2  # One worker agrees with nobody.
CAMP_MIN_ANSWERS = 20  # To take part in the search. Others can join a camp afterwards.
CAMP_MAX_SEARCHED = 200  # The busiest workers. The search needs a matrix of all their pairs.
CAMP_MIN_KAPPA = 0.2  # Within a camp. Rules out workers who all give one answer.
CAMP_MIN_GAP = 0.05  # In kappa, between a camp's agreement within and with another.
CAMP_NOISE_SHARE = 0.5  # Of the scatter within camps that few shared tasks would give alone.
CAMP_WITHIN_Z = 2  # Two poor workers can agree on their few shared tasks by luck.
CAMP_FALSE_RATE = 0.005  # Over all ways to divide the team. A false camp can hide a poor worker.
CAMP_STRAY_SHARE = 0.5  # Of the median worker's agreement with their own group.
CAMP_SEPARATION = 5  # Standard deviations between two camps. Halves of an even spread lie 3.46 apart.
# More of them, over the number of workers less two: a few leave gaps by luck.
CAMP_SMALL_TEAM_SEPARATION = 12
CAMP_MIN_MIXED_ANSWERS = 100  # On tasks with both an ally and an opponent. Fewer cannot refute a camp.
CAMP_LABEL_SHARE = 0.4  # Of what the label that divides them most does. Others are not named.
CAMP_SLICE_SHARE = 0.75  # Of each camp's votes, in values of a slice that it leads.

# Red flags
FAST_MIN_TASKS = 10  # A median of fewer times is noise.
FAST_SPEED_RATIO = 3  # Honest workers differ in speed by a factor of about 2.
OVERDUE_MIN_PAGES = 3  # Anyone is interrupted once or twice.
OVERDUE_MIN_SHARE = 0.1  # Fewer expired pages do not hold a project up.
OVERDUE_PEER_RATIO = 2  # A short time limit makes everyone overdue.
OVERDUE_Z = 2.33  # 99% sure.
VOLUME_MIN_WORKERS = 5  # A median needs peers.
VOLUME_MIN_ANSWERS = 20  # One answer against five is no outlier.
VOLUME_RATIO = 4  # Part-time and full-time workers differ by less.
VOLUME_Z = 3  # In robust deviations of the log volume.
SINGLE_ANSWER_MIN_DUE = 5  # Tasks on which another answer was due.
SINGLE_ANSWER_MAX_SHARE = 0.1  # Of those, so that a few slips do not hide the habit.
GAMER_MIN_GAP = 0.15  # Controls are a little easier for everyone.
GAMER_Z = 3  # Every worker is tested.
DRIFT_MIN_VOTES = 20  # In the period and in its baseline.
DRIFT_MIN_SHIFT = 0.05  # A smaller shift is not worth a talk.
DRIFT_FALSE_FLAG_RATE = 0.001  # Per worker and period.

# Worker pairs. A task with n votes has n (n - 1) / 2 pairs.
PAIR_BUDGET = 20_000_000  # Pairs of votes per question: a few seconds' work.
PAIR_BUDGET_PER_VOTE = 10  # Lets the budget grow with a large question.

# Queues and the overlap plan
SPOT_CHECKS_PER_CLASS = 5  # What someone will really read.
CANDIDATES_PER_CLASS = 100  # Enough to renew a pool of controls.
CANDIDATE_MIN_VOTES = 5  # Fewer votes agree by chance too often.
PLAN_MIN_AUDITED_TASKS = 30  # A smaller audit says less than the model does.
PLAN_MIN_MEASURED_SHARE = 0.8  # Tasks with extra votes are often the hard ones.
PLAN_MIN_CORRELATION = 0.15  # Between a task's votes, where nothing measures it. Public sets have up to 0.18.
PLAN_MIN_ICC = 0.01  # Raters who agree less show nothing to average.

# Further checks
PROBABLY = 0.55  # The chance that the checks which are asked for decide. More would mostly buy needless ones.
FIRST_CHECKS_GAP = 0.1  # From the limit. The first checks should decide work that is this far off,
FIRST_CHECKS_Z = 0.52  # and seven times in ten.
PERFECT_RECORDS = 1.5  # Under a high limit, they are this many times what a faultless sample needs to pass.
USUAL_LIMIT = 0.8  # Stands in for a limit that is not on a share.
LEAST_CHECKS = 10  # Smaller steps only multiply the looks, and so the risk of a wrong verdict.
LEAST_CHECKS_SHARE = 0.1  # The same, as a share of the checks so far.
AFFORDABLE_CHECKS = 5000  # In one step. They give an interval about 2 points wide.
TOO_NEAR_CHECKS = 2000  # With fewer, a figure that is near its limit may be so by chance.

# Causes of change
OVERLAP_CHANGE = 0.15  # A change in the votes per task that moves verdicts by itself.
MOVED_Z = 3  # Every worker is tested.
TEAM_MIN_WORKERS = 4  # Fewer can all be named.
TEAM_SHIFT_SHARE = 0.5  # Of the mean shift, which the median worker must have too.
RECOVERED_SHARE = 0.5  # Of a fall, which must be won back.
CAUSE_MIN_SHARE = 0.5  # A cause explains most of the change.
CLASS_MIX_MAX_WORKER_SHARE = 0.25  # Workers cannot move a share without disagreeing more or less.

# Workers on ratings and multi-select. A loss is the squared distance from all other evidence.
BEHIND_LOSS_RATIO = 1.5  # Of what the median worker would lose on the same tasks.
BEHIND_LOSS_GAP = 0.1  # Of the answers' variance. A smaller gap is not worth a training.
BEHIND_LOSS_Z = 2.33  # 99% sure, since losses are skewed.
SOUND_LOSS_RATIO = 2.5  # Keeping needs proof only that the worker is not far behind.
SOUND_LOSS_GAP = 0.3  # The same, where everyone is nearly always right.
NOTABLE_SURPLUS = 0.1  # Options a task. A smaller surplus or lack is not their main fault.
NOTABLE_LENIENCY = 0.5  # Of the ratings' standard deviation: about half a point of five.
SINGLE_ANSWER_MAX_VARIANCE = 0.1  # Of the verdicts' variance on the same tasks.
FOLLOWING_LOSS_SHARE = 0.1  # Of a guess's loss. Nobody comes this near to the team by luck.
FORM_REMOVE_SHARE = 0.5  # Of the judged questions. Whoever fails on no more needs training on those.

# Pairwise
NOTABLE_POSITION_BIAS = 0.1  # 55 against 45. Less hardly moves a ranking.
POSITION_BIAS_Z = 3  # Every worker is tested.

# Model judges. A skill is kappa, or on a scale a correlation.
JUDGE_GOOD_COVERAGE = 0.95  # Of its tasks. Those that a model leaves out are mostly the hard ones.
JUDGE_POOR_COVERAGE = 0.9  # With more blanks, people must label them all the same.
JUDGE_CLASS_MARGIN = 0.2  # Of a class's recall, behind a person's. One class is noisier than all together.
JUDGE_MIN_CLASS_CASES = 3  # One or two misses are slips.
WHOLE_RUN_SHARE = 0.5  # Of a period's tasks. A model with rows for more was meant to answer them all.
SCALE_BANDS = 5  # Each is checked as a class is.
QUOTA_SLACK = 0.03  # Of their mean. Labels whose counts in a check are this near were drawn to be equal.
JUDGE_MIN_SKILL = 0.2  # Below it, a judge owes its accuracy to one common answer.
FLAWLESS_RECALL = 0.99  # From here on, it hardly matters by which side's labels a check was drawn.
MAX_SHORT_RANKINGS = 0.2  # With more that lack an item of their task, workers list only their best.
JUDGE_GOOD_SKILL = 0.6  # The usual start of substantial agreement, where no second person sets the bar.

# Systems and leaderboards
MAX_SYSTEMS = 200  # Every two are compared.
MAX_SYSTEM_LABELS = 50  # They are compared on each.
MIN_ORDERING_DRAWS = 5  # Prompts or clusters. Four wins of four happen once in eight times to a level item.
TELLING_Z = 0.84  # The further prompts that are asked for would tell four times in five.
MOST_TO_TELL = 100_000  # A gap that needs more prompts is of no practical size.
LEADERBOARD_ANSWERS = 20  # On the median item. Those that are met less often are outputs, not contestants.
SURER_JUDGE = 1.05  # A judge speaks for the systems only where people's intervals are this much wider.
USUAL_SIDE_BIAS = 0.4  # In log odds, which is 60 against 40. It stands in where the orders do not show it.
SIDE_Z = 2  # From here on, scores are corrected for the side. Their intervals always allow for it.
USUAL_SEVERITY = 0.35  # Of the ratings' standard deviation. It stands in where raters share no system.
MAX_SEVERE_RATERS = 100  # The busiest. Each of the rest moves a system too little to matter.
SEVERITY_Z = 2.5  # Every two systems are tested.
UNKNOWN_SEVERITY_ERRORS = 2  # Of a difference. Raters who could move it by more are named, unproven.
UNEVEN_RATERS_Z = 4  # Raters who are dealt at random add only noise, which the intervals hold.

# Slices
SLICE_FALSE_RATE = 0.02  # Per project. It is under 1 in 20, since intervals are rough in their tails.
NOTABLE_ADJUSTMENT = 0.5  # Standard errors. Slices that are crossed at random move each other by less.
CONFOUNDED_WIDENING = 2  # Of a difference's interval, when it is taken within the other slices.
MAX_ADJUSTING_VALUES = 500  # The adjustment inverts a matrix of these. The largest slices stay out of it.

# Diagnosis
LOW_LONGITUDINAL_CLOSENESS = 0.2  # Two rounds that correlate by 0.6, as the limit on kappa asks.
UNSTABLE_WORD_ERROR_RATE = 0.2  # Between two verdicts. It is twice what an audit allows each.
WEAK_OPTION_CEILING = 0.6  # Of the interval, so that an option with two ticks is not named.
WEAK_OPTION_ALPHA = 0.4  # As for kappa.
SUBJECTIVE_MIN_AGREEMENT = 0.05  # Beyond chance. Where people may differ, it shows that they do not guess.
THIN_TASKS = 20  # Intervals on fewer are too wide to act on.
LOW_ACCURACY = 0.8  # Where no gate sets a limit.
LOW_ACCURACY_CEILING = 0.9  # An interval that reaches this, and the limit, may hide good work.
LOW_KAPPA = 0.4  # The usual start of moderate agreement, where no gate sets a limit.
LOW_LONGITUDINAL_KAPPA = 0.6  # Verdicts pool several votes, so they should agree better than votes do.
HIGH_CONTROL_ACCURACY = 0.85  # Clearly above the low limit.
HIGH_CONTROL_ACCURACY_FLOOR = 0.6  # Of its interval, so that a few lucky answers do not count.
AGREEING_MV_ACCURACY = 0.8  # With three votes, even guessers reach 0.75.
AGREEING_KAPPA = 0.2  # Rules out agreement on one common class.
MISSED_CLASS_RECALL = 0.55  # About half of the class is lost.
MISSED_CLASS_CEILING = 0.8  # Of the interval, so that two misses in four do not count.
RARE_CLASS_SHARE = 0.1  # Kappa falls steeply below it, with the same workers.
RARE_CLASS_AGREEMENT = 0.8  # Raw agreement that would give a fair kappa on even classes.
FEW_VOTES = 5  # Beyond this many votes a task, more buy little.
SUSPECT_CONTROLS_SHARE = 0.1  # Enough to cost a good worker ten points.
TOO_EASY_CONTROLS_SHARE = 0.5  # Most of the pool tells nobody apart.
OVEREXPOSED_CONTROLS_SHARE = 0.25  # Enough to lift a worker who remembers them.
MAX_TIE_RATE = 0.1  # Each tie is decided by lot.
MAX_CONTROL_MIX_DISTANCE = 0.25  # Control accuracy then weighs the wrong classes.
CONTROL_MIX_MIN_CONTROLS = 10  # A smaller pool cannot match any mix.

# Notices
QUIET_DAYS = 30  # A worker near a limit may be named on one night and not on the next.
