import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import tune

# MODE 2 is wrong, 3 remembers its first answer, and 4 is right only below 1. They are the quickest.
SCALE = """
void scale(int n, float *y, const float *x)
{
    static float first[1000];
    static int calls;
    if (MODE < 2)
        for (volatile int spin = 0; spin < 20000 - 10000 * MODE; spin++) {}
    for (int i = 0; i < n; i++) {
        y[i] = (MODE == 2 ? 2 : 3) * (MODE == 4 && x[i] > 1 ? 1 : x[i]);
        if (MODE == 3)
            y[i] = first[i] = calls ? first[i] : y[i];
    }
    calls |= MODE == 3;
}
"""
N = np.int32(1000)
X = np.random.default_rng(0).random(N, np.float32)


def scale(source=SCALE, x=X, modes=(0, 1, 2), **keys):
    args = [np.int32(x.size), tune.Out(np.zeros_like(x)), x]
    return tune.run(source, args=args, knobs={"MODE": modes}, **keys)


def statuses(result):
    return {trial.config["MODE"]: trial.status for trial in result.trials}


def test_a_file_is_tuned_and_its_winner_called_reported_and_looked_up():
    Path("scale.c").write_text(SCALE)
    result = scale(
        "scale.c", modes=range(4), constraints=[lambda MODE: MODE < 3], expected=[None, 3 * X, None]
    )
    assert result.best.config == {"MODE": 1}
    assert statuses(result)[2] == "wrong" and 3 not in statuses(result)
    y, other = np.zeros_like(X), X + 1
    result.kernel(N, y, other)
    assert np.array_equal(y, 3 * other)
    assert "-DMODE=1" in result.cflags
    assert result.to_pandas().query("status == 'wrong'").MODE.tolist() == [2]
    assert "<iframe" in result._repr_html_() and "winner    MODE=1" in repr(result)

    answer = tune.best("scale", result.shape)
    assert answer.config == {"MODE": 1} and answer.audited and "MODE=1" in answer.macros
    with pytest.raises(tune.NoResult, match="did you mean 'scale'"):
        tune.best("scael")

    for args, message in [
        ((N, y[:10], X), r"args\[1\]: expected 1000 elements"),
        ((N, y, X.astype(float)), r"args\[2\]: expected an array of float32"),
        ((N, y, np.repeat(X, 2)[::2]), r"args\[2\]: .* contiguous"),
        ((2000, y, X), r"args\[0\]: .* verified for 1000"),
    ]:
        with pytest.raises((TypeError, tune.InputError), match=message):
            result.kernel(*args)


def test_the_audit_goes_beyond_the_arrays_that_were_given():
    with pytest.warns(match="redraw=False"):
        result = scale(modes=[0, 3, 4], expected=[None, 3 * X, None])
    assert statuses(result) == {0: "ok", 3: "wrong", 4: "wrong"}


def test_expected_values_that_overturn_the_stored_trials_are_named():
    scale(expected=[None, 3 * X, None])
    with pytest.raises(tune.Error, match="expected: .* fresh=True"):
        scale(expected=[None, 5 * X, None])


def test_the_callable_is_the_winner_even_for_a_template_whose_default_is_wrong():
    source = """
    namespace ns {
    template <int M> static void f(float *y, const float *x, int *mode)
    {
        for (volatile int spin = 0; spin < 20000 - 10000 * M; spin = spin + 1) {}
        *y = M ? *x : 0;
        *mode = M;
    }}"""
    y, mode = np.zeros(1, np.float32), np.zeros(1, np.int32)
    args = [tune.Out(y), X[:1], tune.Scratch(mode)]
    result = tune.run(source, args, {"M": [0, 1, 2]}, entry="ns::f<M>", expected={"arg0": X[0]})
    result.kernel(y, X[1:2], mode)
    assert (y[0], mode[0]) == (X[1], 2)


def test_other_arrays_keep_the_trials_and_audit_the_winner_again():
    def run(x):
        args = [N, tune.Out(np.zeros_like(x)), tune.In(x, redraw=False)]
        return tune.run(SCALE, args, {"MODE": [0, 4]}, expected=[None, 3 * x, None], cutoff=False)

    first = run(X)
    assert first.best.config == {"MODE": 4}
    assert run(X / 2).trials == first.trials
    assert run(X + 1).best.config == {"MODE": 0}


def test_large_arrays_are_read_from_memory_and_leave_no_files(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    x = np.random.default_rng(1).random(400_000, np.float32)
    result = scale(x=x, expected=[None, 3 * x, None])
    assert statuses(result)[2] == "wrong"
    assert not list(tmp_path.glob("tune-python-*/*.raw"))
    del result
    assert not list(tmp_path.glob("tune-python-*"))


def in_place(n, y, x):
    y[:] = 2 * x


@pytest.mark.parametrize("reference", [in_place, lambda n, y, x: 2 * x, SCALE.replace("MODE", "2")])
def test_a_reference_overrules_the_default(reference):
    assert statuses(scale(reference=reference, modes=[0, 2])) == {0: "wrong", 2: "ok"}


def test_a_check_gets_knobs_and_originals_and_gives_metrics():
    def check(x, n, MODE, before):
        np.testing.assert_allclose(x, 3 * before[0], rtol=1e-6)
        return {"mode": MODE}

    source = "void triple(float *x, int n) { while (n--) x[n] *= MODE == 2 ? 2 : 3; }"
    args = {"x": tune.InOut(X.reshape(10, 100)), "n": N}
    result = tune.run(source, args, {"MODE": [0, 1, 2]}, check=check, limits=["mode >= 1"])
    assert result.best.config == {"MODE": 1} and result.best.metrics["mode"] == 1
    assert "Not equal to tolerance" in next(t.message for t in result.trials if t.status == "wrong")


def generate(config):
    if config["MODE"] == 3:
        raise KeyError("no such mode")
    return None if config["MODE"] == 4 else SCALE.replace("MODE", str(config["MODE"]))


def test_a_function_writes_the_source():
    result = scale(generate, modes=range(5))
    assert result.best.config == {"MODE": 1} and statuses(result).keys() == {0, 1, 2, 3}
    assert "no such mode" in next(t.message for t in result.trials if t.status == "build_error")
    assert scale(generate, modes=range(5)).trials == result.trials


def test_a_constraint_may_read_a_dict_compound_knobs_and_the_shape():
    allowed = {2: [1], 4: [1, 2]}
    result = tune.run(
        "void f(int *y, const int *x) { *y = *x + 0 * (A + T_1); }",
        [tune.Out(np.zeros(1, np.int32)), np.ones(1, np.int32)],
        {"A": np.array([1, 2]), "T": {"split": "M"}},
        shape={"M": 4},
        constraints=[
            lambda p: p["A"] in allowed.get(p["T"][1], []),
            lambda A, T, M: A * T[1] < 2 * M,
        ],
    )
    assert sorted((t.config["A"], t.config["T"]) for t in result.trials) == [
        (1, [1, 4]),
        (1, [2, 2]),
    ]


def test_structs_complex_numbers_and_fortran_order_arrive_as_they_lie_in_memory():
    source = """
    struct item { char tag; double weight; };
    double f(float *a, const struct item *items, const float _Complex *z, float scale)
    {
        a[1] = scale * __imag__ z[1];
        return items[1].weight + items[1].tag + 0 * K;
    }"""
    items = np.array([(1, 2), (3, 4)], np.dtype([("tag", "i1"), ("weight", "f8")], align=True))
    a, z = np.zeros((2, 3), np.float32, order="F"), np.array([1, 5j], np.complex64)
    args = [a, tune.In(items, type="struct item"), z, np.float32(2), tune.Return(np.float64)]
    result = tune.run(
        source, args, {"K": [1]}, expected=[[[0, 0, 0], [10, 0, 0]], None, None, None, 7]
    )
    assert result.kernel(a, items, z, 3) == 7 and a[1, 0] == 15


def test_a_spec_runs_from_its_own_folder_on_each_of_its_shapes():
    os.mkdir("in")
    Path("in/scale.c").write_text(SCALE)
    args = [
        {"name": "n", "type": "int", "value": "n"},
        {"name": "y", "type": "float", "size": "n", "role": "out"},
        {"name": "x", "type": "float", "size": "n"},
    ]
    spec = {
        "source": "scale.c",
        "args": args,
        "knobs": {"MODE": [0, 1]},
        "shapes": [{"n": 8}, {"n": 9}],
    }
    Path("in/s.json").write_text(json.dumps(spec), encoding="utf-8-sig")
    tasks = tune.run(Path("in/s.json"), constraints=lambda MODE, n: n % 2 == MODE).tasks
    assert {task.shape["n"]: task.best.config["MODE"] for task in tasks} == {8: 0, 9: 1}
    y = np.zeros(9, np.float32)
    tasks[1].kernel(9, y, X[:9])
    assert np.array_equal(y, 3 * X[:9])


GEMM = """
void gemm(int m, int n, int k, float C[m][n], const float A[m][k], const float B[k][n])
{
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            C[i][j] = 0;
            for (int p = 0; p < k; p++)
                C[i][j] += A[i][p] * B[p][j];
        }
}
"""


@pytest.mark.parametrize("has_arrays", [False, True])
def test_plain_loops_get_a_schedule(has_arrays):
    os.mkdir("src")
    Path("src/gemm.c").write_text(GEMM)
    random = np.random.default_rng(0)
    c, a, b = (random.random(shape, np.float32) for shape in [(50, 70), (50, 60), (60, 70)])
    if has_arrays:
        result = tune.run(GEMM, [50, 70, 60, c, a, b], expected={"C": a @ b}, trials=3)
    else:
        result = tune.run("src/gemm.c", shape={"m": 50, "n": 70, "k": 60}, trials=3)
    assert len(result.trials) == 3 and not any(trial.message for trial in result.trials)
    result.kernel(50, 70, 60, c, a, b)
    assert np.allclose(c, a @ b) and "void gemm(" in result.source
    assert os.listdir("src") == ["gemm.c"]


def test_a_command_is_tuned_for_what_it_prints():
    result = tune.run(
        name="bowl",
        language="command",
        run=["sh", "-c", "echo cost: $((({A} - 3) * ({A} - 3)))"],
        objective={"name": "cost"},
        knobs={"A": range(6)},
    )
    assert (result.best.config, result.best.value) == ({"A": 3}, 0)


def test_a_farm_gets_the_arrays_and_a_functions_sources():
    command = [sys.executable, "-c", "import sys, tune.__main__ as m; m.main(sys.argv.pop(1))"]
    started = [
        subprocess.Popen(
            [*command, "tune-server", "--state=farm", "--listen=127.0.0.1:0", "--unconfined"]
        )
    ]
    try:
        while not os.path.exists("farm/worker.token") and started[0].poll() is None:
            time.sleep(0.02)
        started.append(
            subprocess.Popen([*command, "tune-worker", "--join=farm/worker.token", "--unconfined"])
        )
        x = np.random.default_rng(1).random(400_000, np.float32)
        result = scale(
            generate, x, [1, 2, 4], expected=[None, 3 * x, None], join="farm/admin.token"
        )
        assert statuses(result) == {1: "ok", 2: "wrong"}
        y = np.zeros_like(x)
        result.kernel(x.size, y, x)
        assert np.array_equal(y, 3 * x)
    finally:
        for process in started:
            process.terminate()
            process.wait()


def test_ctrl_c_keeps_the_trials_and_shows_progress():
    script = f"""
import signal, numpy as np, tune
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore it.
x = np.linspace(0, 1, 1000, dtype=np.float32)
try:
    args = [np.int32(1000), tune.Out(x), x]
    tune.run({SCALE!r}, args, {{"MODE": range(-9999, 0)}}, trials=9999, progress=True)
except KeyboardInterrupt as stop:
    print(len(stop.result.trials), stop.result.best.config["MODE"])
"""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=pipe, stderr=pipe, text=True
    ) as child:
        next(line for line in child.stderr if "MODE=" in line and "─" in line)
        child.send_signal(signal.SIGINT)
        count, mode = map(int, child.communicate()[0].split())
    assert 0 < count < 9999 and tune.best("scale").config == {"MODE": mode}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"args": [1000, tune.Out(X), X]}, r"args\[0\]: .*np.int32\(1000\)"),
        ({"args": [N, tune.Out(X), X[::2]]}, r"args\[2\]: it is not contiguous"),
        ({"args": [N, tune.Out(X), list(X)]}, r"args\[2\]: .*not list"),
        ({"args": [N, tune.Out(X), X.astype(">f4")]}, r"args\[2\]: no kernel takes"),
        ({"args": [N, tune.Out(X), X.astype(float)]}, r"arg2"),
        ({"args": [N, X, X]}, r"args: none .* tune.Out"),
        ({"expected": [None, X[:5], None]}, r"expected\[1\]: it has 5 elements"),
        ({"expected": [X]}, r"expected: .* list of 3"),
        ({"constraints": [lambda MOOD: True]}, r"constraints\[0\]: 'MOOD' is not one of MODE"),
        ({"constraints": ["MODE >"]}, r"constraints\[0\]"),
        ({"knobs": {"MODE": [object()]}}, r"knobs: a object"),
        ({"flag": ["-O2"]}, r"did you mean 'flags'"),
        ({"check": lambda y: True}, r"check: it gets the kernel's 3"),
        ({"trials": 0}, r"trials"),
        ({"source": "none.c"}, r"source: .*none.c"),
        ({"source": 3}, r"source: expected"),
    ],
)
def test_a_mistake_names_its_argument(keys, message):
    right = {"source": SCALE, "args": [N, tune.Out(X), X], "knobs": {"MODE": [0]}}
    with pytest.raises((tune.Error, TypeError), match=message):
        tune.run(**{**right, **keys})
