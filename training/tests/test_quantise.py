import numpy as np
import pytest

import float_weights
from daemon_fixtures import ROOT
from float_weights import Linear
from quantise import quantise


def test_the_embedded_file_is_made_from_the_float_weights(tmp_path):
    quantise(ROOT / "training/weights/network.f32", tmp_path / "made.bin")
    assert (tmp_path / "made.bin").read_bytes() == (ROOT / "src/games/strands/network/network.bin").read_bytes()


def test_float_weights_are_written_as_they_are_read(tmp_path):
    source = ROOT / "training/weights/network.f32"
    float_weights.write(tmp_path / "copy.f32", float_weights.read(source))
    assert (tmp_path / "copy.f32").read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    ("channels", "weight", "words"),
    [(24, 0.1, "multiple of 16"), (80, 0.1, "up to 64"), (16, 1e6, "too large"), (16, np.nan, "not a file of float")],
)
def test_weights_that_the_engine_cannot_run_are_refused(channels, weight, words, tmp_path):
    layers = [Linear(np.full(shape, weight), np.zeros(shape[1])) for shape in float_weights.shapes(1, channels)]
    float_weights.write(tmp_path / "bad.f32", layers)
    with pytest.raises(ValueError, match=words):
        quantise(tmp_path / "bad.f32", tmp_path / "bad.bin")


def test_a_truncated_file_is_refused(tmp_path):
    (tmp_path / "cut.f32").write_bytes((ROOT / "training/weights/network.f32").read_bytes()[:-4])
    with pytest.raises(ValueError, match="wrong length for 8 blocks of 64 channels"):
        float_weights.read(tmp_path / "cut.f32")
