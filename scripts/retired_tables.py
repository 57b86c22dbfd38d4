"""The internal tables and views that only earlier releases wrote, by their prefix. A build drops them."""

RETIRED = {
    "stg_aq__": """
        audit_checks control_answers declared_labels expert_problems export_questions form_problems
        given_skills id_problems label_matches label_problems option_sets optional_input_problems
        outcome_counts prereview_votes questions row_problems scope_members span_parts span_sets
        spelling_problems targeted_votes
    """,
    "int_aq__": """
        alert_stories baselines best_labels change_findings class_votes comparisons consistency control_cells
        control_findings control_mix corrected_prevalence credibility dawid_skene estimates evidence findings
        form_actions gate_findings gate_limits graded_decisions graded_findings graded_scopes items
        judge_cells judge_labels judge_scores judge_votes judged_tasks label_evidence mean_metrics means
        option_answers option_evidence option_fit option_metrics option_scores option_tasks options
        overlap_changes overlap_curve overlap_plan pair_findings pair_scores paired_votes period_cells
        period_classes period_scores periods position_bias quality_findings rankings rating_answers
        rating_evidence rating_fit rating_metrics rating_points rating_scores rating_tasks review_decisions
        review_tasks scope_cells scope_classes scope_figures slice_findings slices span_answers span_evidence
        span_fit span_labels span_marks span_metrics span_scores span_sides span_tasks statuses
        task_posteriors task_truths todos truth_inputs truth_patterns truth_workers unusual_mixes
        worker_accuracies worker_confusions worker_decisions worker_drift worker_effects worker_evidence
        worker_findings worker_habits worker_pace worker_profiles worker_questions worker_reviews
        worker_shifts worker_votes
    """,
}
NAMES = [prefix + name for prefix, names in RETIRED.items() for name in names.split()]
