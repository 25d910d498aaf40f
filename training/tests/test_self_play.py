"""The engine's half of training, with NumPy in place of a network."""

import json
import random
import subprocess

import numpy as np
import pytest

import layouts
import recipe
from daemon_fixtures import BINARY, ROOT
from float_weights import FEATURES
from games import INVERSE_NUMBER, LEAD, LEGAL, OWNED, POLICY, RESULT, VALUE, Games

GRID = 9
SETTINGS = {"side": 4, "layouts": ["side4"], "games": 1, "width": 2, "seed": 0}


def play(logits, seed=0):
    """Samples from side-4 boards, in a grid with room for side 5."""
    inputs = np.zeros((16, GRID, GRID, FEATURES), np.uint8)
    evaluations = np.tile(np.append(logits, 0), (len(inputs), 1))
    with Games(BINARY, inputs, [layouts.named(BINARY, "side4")], 4, seed) as games:
        samples = np.concatenate([games.advance(evaluations) for _ in range(600)])
    assert games.process.returncode == 0
    assert len(samples) > 500
    return samples.astype(int)


def group_sizes(places):
    unseen, sizes = {divmod(place, GRID) for place in np.flatnonzero(places)}, []
    while unseen:
        group = [unseen.pop()]
        for y, x in group:
            around = unseen & {(y - 1, x), (y - 1, x + 1), (y, x - 1), (y, x + 1), (y + 1, x - 1), (y + 1, x)}
            unseen -= around
            group += around
        sizes.append(len(group))
    return sorted(sizes, reverse=True)


def test_every_target_agrees_with_the_final_board():
    samples = play(np.zeros(GRID * GRID))
    hexagon = np.array([max(abs(y), abs(x), abs(x + y)) <= 3 for y in range(-4, 5) for x in range(-4, 5)])
    for sample in samples:
        owned = sample[:, OWNED] == 1
        assert np.array_equal(sample[:, 0] > 0, hexagon)
        assert owned[sample[:, 1] > 0].all() and not owned[sample[:, 2] > 0].any()
        mine, theirs = group_sizes(owned), group_sizes(hexagon & ~owned)
        result, lead = (mine > theirs) - (mine < theirs), mine[0] - theirs[0]
        assert (sample[:, RESULT] == 128 + result).all() and (sample[:, LEAD] == 128 + lead).all()
        assert not sample[sample[:, LEGAL] == 0, POLICY].any()
        assert ((sample[:, POLICY] / 255) ** 2).sum() == pytest.approx(1, abs=0.03)
        if np.count_nonzero(sample[:, INVERSE_NUMBER]) == 1:
            # The last stone is forced, so the search's value is the evaluation, 0.
            utility = 0.7 * result + 0.3 * np.tanh(lead / 10)
            assert sample[0, VALUE] - 128 == pytest.approx(127 * 0.93 * utility, abs=0.51)


def test_logits_reach_the_cells_that_they_are_for():
    logits = 100.0 * np.random.default_rng(0).permutation(GRID * GRID)
    for sample in play(logits):
        assert sample[:, POLICY].argmax() == np.where(sample[:, LEGAL] > 0, logits, -1).argmax()


def test_the_seed_decides_the_games():
    first, again, other = (play(np.zeros(GRID * GRID), seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("name", ["shipped", "trial"])
def test_the_engine_accepts_the_layouts_of_every_stage(name):
    for stage in recipe.read(ROOT / f"training/recipes/{name}.toml").stages:
        inputs = np.zeros((64, stage.grid, stage.grid, FEATURES), np.uint8)
        with Games(BINARY, inputs, layouts.mixture(BINARY, stage.side, random.Random(0)), stage.width, 0):
            assert inputs[:, 0, :, 0].any(), "no board fills the grid"


@pytest.mark.parametrize(
    ("changes", "evaluations", "words"),
    [
        ({"side": 9}, b"", "settings.side"),
        ({"games": 0}, b"", "settings.games"),
        ({"width": 1}, b"", "settings.width"),
        ({"layouts": []}, b"", "at least one layout"),
        ({"layouts": ["classic"]}, b"", "side 6 does not fit"),
        ({"layouts": ["clasic"]}, b"", "classic"),
        ({"speed": 1}, b"", "speed"),
        ({}, b"\0" * 7, "whole batch"),
        ({}, np.full(50, np.nan, "<f4").tobytes(), "not a finite number"),
    ],
)
def test_bad_input_is_named(changes, evaluations, words):
    sent = json.dumps(SETTINGS | changes).encode() + b"\n" + evaluations
    ran = subprocess.run([BINARY, "learn", "strands-network"], input=sent, capture_output=True, check=False)
    assert ran.returncode == 1 and words in ran.stderr.decode()
