-- One row per worker with an answer that can be checked: what the Dawid-Skene fit says of them.
-- Informedness is the slope of their answers on what all other evidence implies: 0 if guessed, 1 if right.
with
    cells as (
        select
            *,
            coalesce(given_class = true_class, false) as is_right,
            sum(held_out) over (partition by worker_key, true_class)
            / greatest(sum(held_out) over (partition by worker_key), 1e-9) as implied_share,
            n / greatest(sum(n) over (partition by worker_key, true_class), 1e-9) as rate
        from {{ ref('int_aq__worker_confusions') }}
    ),

    implied as (
        select worker_key, true_class, max(implied_share) as share from cells group by worker_key, true_class
    ),

    summed as (
        select
            cells.worker_key,
            max(worker_accuracy) as accuracy,
            max(calibrated_accuracy) as calibrated_accuracy,
            sum(n) as n_answers,
            sum(n_known) as n_known,
            sum(held_out * (case when is_right then 1 else 0 end - coalesce(given.share, 0))) as covariance,
            sum(held_out_square - held_out * implied_share) as information,
            sum(case when is_right then doubt else 0 end) as doubt
        from cells
        left join
            implied as given on cells.worker_key = given.worker_key and cells.given_class = given.true_class
        group by cells.worker_key
    ),

    mistakes as (
        select
            *, row_number() over (partition by worker_key order by n desc, given_class, true_class) as place
        from cells
        where given_class != true_class and n >= 1
    )

select
    summed.worker_key,
    round(summed.n_answers) as n_judged,
    summed.n_known,
    summed.accuracy,
    summed.calibrated_accuracy,
    -- Louis' formula: an answer tells less about its worker the more its task's truth is in doubt.
    greatest(summed.n_answers - summed.doubt / (summed.accuracy * (1 - summed.accuracy)), 0.5) as n_effective,
    summed.information,
    case when summed.information > 1e-3 then summed.covariance / summed.information end as informedness,
    mistakes.true_class as confused_true_class,
    mistakes.given_class as confused_given_class,
    mistakes.rate as confused_rate
from summed
left join mistakes on summed.worker_key = mistakes.worker_key and mistakes.place = 1
where summed.n_answers > 0.5
