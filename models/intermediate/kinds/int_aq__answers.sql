-- One row per answer that Python scores, with all that is known of its task. A kind's fit takes those that
-- are `is_fitted`: control answers, and votes of a kind that SQL does not score. Of two experts on an audited
-- task, one is the answer and the other the truth. Those that are `is_evaluated` rank items, score systems
-- or test a model: every run of a model, whose blank has the label 0, and the votes beside them.
{% set aq = annotation_quality %}
{% set slices, has_graded = aq.slice_scopes('answers'), aq.uses_kinds('is_choice', false) %}
{% set has_pairs, has_prompts = aq.uses_kind('pairwise'), aq.has_systems() or aq.uses_kinds('is_ranked', true) %}
{% set flags = 'is_as_submitted is_audited is_control is_known is_later is_fitted is_expert_pair is_evaluated is_model'.split() %}
{% set usual = dict(dict.fromkeys(flags, 'false'), round=1, weight='cast(1 as %s)' % aq.double()) %}
{% set columns = 'question_key task_key period_key slice_key worker_key label_key truth_key round weight'.split() + flags %}
with
    checks as (select * from {{ aq.expert_checks() }} as checks where is_random and label_key is not null),
    expert_pairs as (
        select
            one.task_key,
            one.label_key,
            other.label_key as truth_key,
            count(*) over (partition by one.task_key) as n_pairs
        from checks as one
        inner join checks as other on one.task_key = other.task_key and one.expert_id < other.expert_id
    ),
    submitted as (select * from {{ ref('int_aq__verdicts') }} where is_as_submitted),
    judges as (select distinct worker_key from {{ ref('stg_aq__answers') }} where outcome = 'model_vote'),
    blanks as (select task_key, worker_key from {{ ref('stg_aq__answers') }} where outcome = 'no_label'),
    runs as (
        select *
        from {{ ref('stg_aq__answers') }}
        where
            worker_key in (select worker_key from judges)
            and (outcome in ('model_vote', 'no_label', 'undeclared_label', 'skipped') or outcome like 'bad%')
            and control_key is null
    ),
    judged as (
        select
            {{ aq.columns('submitted', 'period_key verdict_key weight') }},
            met.task_key,
            audit.audit_key,
            coalesce(submitted.is_audited, audit.is_random, false) as is_audited,
            audit.is_random,
            audit.is_balanced,
            -- People met it only because someone picked it, so it is no part of a random sample.
            targeted.n_votes >= submitted.n_votes as is_picked,
            -- Where people give no answer either, the question does not apply.
            submitted.task_key is null and left_blank.task_key is not null as may_be_blank
        from (select distinct task_key from runs where task_key is not null) as met
        left join submitted using (task_key)
        left join
            (select * from {{ ref('stg_aq__expert_labels') }} where audit_key is not null) as audit using (
                task_key
            )
        left join
            (
                select task_key, count(*) as n_votes from {{ aq.targeted_votes() }} as votes group by task_key
            ) as targeted using (task_key)
        left join
            (
                select distinct task_key from blanks where worker_key not in (select worker_key from judges)
            ) as left_blank using (task_key)
    ),
    votes as (
        select
            {{ aq.columns('votes', 'question_key task_key round slice_key worker_key label_key') }},
            {{ aq.columns('verdicts', 'period_key is_as_submitted is_audited is_choice known_key audit_key weight') }},
            votes.round <= 1
            and (
                {{ aq.has_systems() }} or {{ aq.kind_has('is_ranked') }} or judged.task_key is not null
            ) as is_evaluated,
            {{ 'later.task_key is not null' if has_graded else 'false' }} as is_later
        from {{ ref('stg_aq__votes') }} as votes
        inner join
            {{ ref('int_aq__verdicts') }} as verdicts using (task_key, round)
            {{ 'left' if has_graded or has_prompts else 'inner' }}
        join judged using (task_key)
        {% if has_graded %}
            left join
                (select task_key, worker_key from {{ aq.ordered_votes() }} as ordered where is_later) as later
                using (task_key, worker_key)
        {% endif %}
    ),
    answers as (
        select
            {{ aq.replacing(columns, dict(usual, is_fitted='true', is_control='true', is_evaluated=aq.has_systems(), is_known='not is_suspect', truth_key='control_key')) }}
        from {{ aq.control_answers() }} as controls
        inner join
            (select task_key, is_suspect from {{ ref('int_aq__control_health') }}) as health using (task_key)
        union all
        select
            {{ aq.replacing(columns, dict(usual, is_expert_pair='true', is_audited='true', is_known='true', worker_key=0, weight='weight / n_pairs')) }}
        from expert_pairs
        inner join (select * from {{ ref('int_aq__verdicts') }} where is_audited) as verdicts using (task_key)
        inner join
            (
                select task_key, min(slice_key) as slice_key
                from {{ ref('stg_aq__votes') }}
                where task_key in (select task_key from expert_pairs)
                group by task_key
            ) as placed using (task_key)
        union all
        select
            {{ aq.replacing(columns, dict(dict.fromkeys(['is_control', 'is_expert_pair', 'is_model'], 'false'), is_fitted='not is_choice',
                is_known='known_key is not null', truth_key='coalesce(known_key, audit_key)', weight='coalesce(weight, 1)')) }}
        from votes
        where is_evaluated or not is_choice
        union all
        select
            {{ aq.replacing(columns, dict(usual, is_evaluated='true', is_model='true', is_audited='is_audited', round='round', truth_key='audit_key',
                period_key='coalesce(judged.period_key, runs.period_key)', weight='coalesce(weight, 1)',
                label_key="case when outcome = 'model_vote' then label_key else 0 end")) }}
        from runs
        inner join judged using (task_key)
        where outcome = 'model_vote' or not may_be_blank
    ),
    tasks as (
        select *, {{ aq.draw('digest') }} as draw, {{ aq.draw('prompt_digest') }} as prompt_draw
        from
            (
                select
                    *,
                    md5(task_id) as digest,
                    md5({{ 'prompt' if has_prompts else 'task_id' }}) as prompt_digest
                from {{ ref('stg_aq__tasks') }}
                where task_key in (select task_key from answers)
            ) as hashed
    ),
    {% set trials = range(aq.limits().max_tried_clusters + 1) %}
    bundles as (
        select
            task_key,
            {% for trial in trials %}
                min(case when trial = {{ trial }} then bundle end) as bundle_{{ trial }},
            {% endfor %}
            min(case when trial = 0 then draw end) as cluster_draw
        from {{ ref('stg_aq__clusters') }}
        where task_key in (select task_key from answers)
        group by task_key
    )
    {% if has_pairs %}
        ,
        -- A worker may have seen a pair in both orders: `side` sums their answers as shown, +1 for left, and
        -- `turn` the orders, -1 for a swapped one.
        shown as (
            select
                task_key,
                worker_key,
                count(*) as n_shown,
                sum(shown_side) as side,
                sum(turn) as turn,
                sum(shown_side * turn) as turned_side
            from
                (
                    select distinct
                        task_key, worker_key, shown_side, case when is_swapped then -1 else 1 end as turn
                    from {{ ref('stg_aq__answers') }}
                    where shown_side is not null
                ) as seen
            group by task_key, worker_key
        )
    {% endif %}
select
    answers.*,
    {{ slices.columns }} questions.kind,
    {{ aq.columns('tasks', 'draw prompt_draw system_id left_item right_item') }},
    {{ aq.columns('judged', 'verdict_key is_random is_balanced is_picked') }},
    coalesce(cluster_draw, prompt_draw) as cluster_draw,
    cast(
        coalesce(cluster_draw, prompt_draw) % {{ aq.limits().max_counted_clusters }} as integer
    ) as cluster_key,
    {% for trial in trials %}
        cast(coalesce(bundle_{{ trial }}, -1) as smallint) as bundle_{{ trial }},
    {% endfor %}
    {% for name in ['n_shown', 'side', 'turn', 'turned_side'] if has_pairs %}
        cast(coalesce({{ name }}, 0) as integer) as {{ name }},
    {% endfor %}
    answers.is_audited
    and {{ aq.ratio('tasks.draw', 16 ** 10) }}
    < {{ aq.ratio(aq.limits().calibration_max_tasks, 'audits.n_audited') }} as is_sampled,
    given.position as rating,
    truth.position as true_rating,
    case when given.position is null and not given.is_choice then given.match_text end as text,
    case when truth.position is null and not truth.is_choice then truth.match_text end as true_text
from answers {{ slices.joins }}
inner join tasks on answers.task_key = tasks.task_key
left join bundles on answers.task_key = bundles.task_key
left join
    judged on answers.task_key = judged.task_key
    {{ 'left join shown on answers.task_key = shown.task_key and answers.worker_key = shown.worker_key' if has_pairs }}
inner join {{ aq.questions() }} as questions on answers.question_key = questions.question_key
left join {{ aq.part('stg_aq__problems', 'audits') }} as audits on answers.question_key = audits.question_key
left join {{ ref('int_aq__labels') }} as given on answers.label_key = given.label_key
left join {{ ref('int_aq__labels') }} as truth on answers.truth_key = truth.label_key
