"""Judges, systems and leaderboards meet their targets in simulation."""

import contest_quality


def test_unsafe_judges_are_not_cleared_and_sound_ones_are():
    cleared = contest_quality.cleared_judges(40)
    is_sound = cleared.index.str.startswith("sound")
    assert cleared[~is_sound].max() <= 0.05 and cleared[is_sound].min() >= 0.8


def test_corrected_rates_cover_and_are_narrower_than_the_peoples():
    found = contest_quality.corrected_rates(100)
    assert 0.92 <= found["covered", "judge"].mean() <= 0.98
    assert (found["width", "judge"] < found["width", "humans"]).all()


def test_level_items_are_not_ruled_out_and_clear_losers_are():
    for found in (contest_quality.system_orders(100), contest_quality.leaderboard_orders(100)):
        assert found["a best one is ruled out"].mean() <= 0.05
        assert found["the last is ruled out"].filter(like="spread").min() >= 0.9
