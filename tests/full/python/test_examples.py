import runpy
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples/python"


def run(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


@pytest.mark.parametrize("name", ["vector_add", "convolution", "generator", "reduction"])
def test_every_configuration_is_right(name):
    trials = run(name)["result"].trials
    assert len(trials) >= 5 and {trial.status for trial in trials} <= {"ok", "slow"}


def test_the_opencl_winner_can_be_called():
    pytest.importorskip("pyopencl")
    made = run("stencil")
    out, ramp = np.zeros_like(made["grid"]), np.indices((500, 1000), np.float32).sum(0)
    made["result"].kernel(out, ramp)
    assert np.allclose(out[1:-1, 1:-1], ramp[1:-1, 1:-1]) and not out[0].any()


def test_numba():
    pytest.importorskip("numba")
    (tuning,) = run("numba_transpose")["transpose"].tunings()
    assert len(tuning.trials) == 12 and not any(trial.message for trial in tuning.trials)


def test_triton_under_its_interpreter(monkeypatch):
    monkeypatch.setenv("TRITON_INTERPRET", "1")
    pytest.importorskip("triton")
    (tuning,) = run("triton_add")["add"].tunings()
    assert len(tuning.trials) == 6 and not any(trial.message for trial in tuning.trials)
