import numpy as np
import pytest

from gd_core import Settings, descend
from gd_core.lab import changes, history
from gd_core.lab.generator import Recipe
from gd_core.lab.sheet import generated
from gd_core.optimizers import Adam

MILEAGE = Recipe(rows=24, slope=-0.02, intercept=8500, noise=600, x_from=20_000, x_to=240_000)


def test_new_data_gets_a_rate_that_works_and_nothing_held():
    experiment = changes.begin(generated(MILEAGE))
    assert experiment.settings.fixed is None
    assert experiment.rate <= experiment.bowl.rate_limit / 2


def test_one_click_takes_a_thin_valley_to_the_exact_fit():
    cured = changes.scaled_to_finish(changes.begin(generated(MILEAGE))).experiment
    run = descend(cured.data, cured.settings)
    assert [run.raw_w[-1, 0], run.raw_b[-1]] == pytest.approx(
        np.polyfit(cured.data.x[:, 0], cured.data.y, 1), rel=1e-9
    )


def test_a_given_rate_follows_the_bowl_and_a_typed_one_stays():
    amsterdam = changes.open_example("amsterdam")
    scaled, notes = changes.with_settings(amsterdam, scaling="zscore")
    assert (scaled.rate, scaled.settings.fixed, len(notes)) == (0.05, None, 2)
    typed = changes.with_settings(amsterdam, learning_rate=0.03).experiment
    assert changes.with_settings(typed, scaling="zscore").experiment.rate == 0.03


def test_own_rates_to_compare_are_kept_and_chosen_ones_follow():
    houses = changes.open_example("two_houses")
    assert changes.with_settings(houses, cost="ssr").experiment.view.rates != houses.view.rates
    assert changes.with_settings(
        houses.viewing(rates=(0.1,)), cost="ssr"
    ).experiment.view.rates == (0.1,)


def test_a_slower_optimizer_shortens_a_run_that_would_not_fit():
    changed, notes = changes.with_settings(changes.open_example("slow_intercept"), optimizer=Adam())
    assert changed.settings.steps == 100_000
    assert "100,000" in notes[-1]


def test_an_edit_never_leaves_a_working_rate_past_the_limit():
    houses = changes.open_example("two_houses")
    edited = changes.with_edited_sheet(houses, houses.sheet.with_rows({1: {0: 2000}})).experiment
    assert edited.rate < edited.bowl.rate_limit


def test_raw_and_scaled_twins_start_from_the_same_line():
    experiment = changes.open_example("amsterdam_2.23")
    raw, scaled = (
        descend(experiment.data, settings) for settings in changes.plain_twins(experiment)
    )
    assert scaled.predict([50], step=0) == pytest.approx(raw.predict([50], step=0))
    assert raw.predict([50], step=0) == pytest.approx(2.23 * 50 - 18)


def test_the_digest_sees_one_cell_among_many():
    sheet = generated(Recipe(rows=100_000)).edited()
    assert sheet.with_rows({54_321: {1: 0.5}}) != sheet.with_rows()
    assert sheet.with_rows() == sheet


def test_undo_history_is_bounded_in_bytes():
    desk = history.Desk.holding(changes.begin(generated(Recipe(rows=100_000))))
    for _ in range(20):
        desk.record()
    assert 0 < desk.nbytes <= history.BUDGET


@pytest.mark.parametrize("batch_size", [None, 1, 4])
@pytest.mark.parametrize(
    "recipe", [MILEAGE, Recipe(), Recipe(x_from=-1, x_to=1), Recipe(x_to=1e-3)]
)
def test_every_default_entrant_makes_headway(recipe, batch_size):
    experiment = changes.begin(generated(recipe), Settings(steps=200, batch_size=batch_size))
    for entrant in experiment.view.entrants:
        run = descend(experiment.data, entrant.apply_to(experiment.settings))
        assert np.median(run.cost[-20:]) < 0.7 * run.cost[0], entrant
