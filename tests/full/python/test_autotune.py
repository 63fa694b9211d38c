import dataclasses
import multiprocessing
import threading
import time
import warnings

import numpy as np
import pytest

import tune

X = np.random.default_rng(0).standard_normal(1000).astype(np.float32)


def pause(cost):
    time.sleep(0.004 * cost)


def statuses(function):
    return {t.config["COST"]: t.status for t in function.tunings()[-1].trials}


REMEMBERS = """
import os, sys, time, numpy as np, tune
calls = []

def helper(x):
    return x.sum() * %d

@tune.autotune(knobs={"COST": [3, 0, 1, 2]})
def total(x, COST):
    calls.append(COST)
    if COST == 0:
        os._exit(9)
    time.sleep(0.004 * COST)
    return helper(x)

total(np.ones(10))
print(calls[-1], len(calls) > 1)
"""


def test_the_next_process_starts_tuned_until_the_code_changes_and_avoids_a_crash(python):
    python(REMEMBERS % 1, status=9)
    assert python(REMEMBERS % 1) == "1 True"
    assert python(REMEMBERS % 1) == "1 False"
    assert tune.best("total", {"x_0": 10}).config == {"COST": 1}
    python(REMEMBERS % 2, status=9)


def test_shapes_types_choices_and_keys_are_tuned_apart():
    @tune.autotune(knobs={"COST": [1, 0]}, key="k")
    def f(x, k, COST, scale=1.0, mode="sum"):
        return getattr(x, mode)() * k * scale

    for x in X, X + 1, X[:10], X.astype(float), X[:20:2]:
        assert f(x, 2) == x.sum() * 2
    assert len(f.tunings()) == 4
    f(X, k=2, scale=3.0)
    assert len(f.tunings()) == 4
    f(X, 3)
    f(X, 2, 1.0, "max")
    assert len(f.tunings()) == 6 and f.tunings()[4].shape == {"x_0": 1000, "k": 3}
    assert f(X[:7], 1, COST=5) == X[:7].sum() and len(f.tunings()) == 6


def test_a_new_shape_starts_from_the_others():
    def f(x, COST):
        pause(abs(COST - 6))

    tune.autotune({"COST": range(9)})(f)(X)
    assert tune.autotune({"COST": range(9)}, trials=2)(f).tuning(X[1:]).best.config == {"COST": 6}


def test_arguments_change_as_by_one_call():
    @dataclasses.dataclass
    class State:
        steps: int
        data: bytearray

    class Solver:
        def __init__(self):
            self.u, self.lock = np.ones(4), threading.Lock()

        @tune.autotune(knobs={"COST": [1, 0]})
        def step(self, y, log, state, *more, COST, **named):
            pause(COST)
            for array in self.u, y[::2], *more, *named.values():
                array += 1
            log["a"].append(1)
            state.steps += 1
            state.data[0] += 1

    solver, (y, z, w), log, state = Solver(), np.zeros((3, 4)), {"a": []}, State(0, bytearray(2))
    solver.step(y, log, state, z, w=w)
    assert (*solver.u, *y, *z, *w) == (2,) * 4 + (1, 0, 1, 0) + (1,) * 8
    assert log == {"a": [1]} and state == State(1, bytearray([1, 0]))
    assert Solver.step.tunings()[0].best.config == {"COST": 0}


@pytest.mark.parametrize("fault", ["value", "idle", "input", "shape", "remembers", "raises"])
def test_a_quick_wrong_configuration_cannot_win(fault):
    memo = {}

    @tune.autotune(knobs={"COST": [2, 1, 0]})
    def triple(y, x, COST):
        pause(COST)
        wrong = fault if COST == 0 else None
        if wrong != "idle":
            y[:] = memo.setdefault(0, 3 * x) if wrong == "remembers" else 3 * x
        y[-1] += wrong == "value"
        x[0] += wrong == "input"
        return {"y": y.reshape(10, -1) if wrong == "shape" else y, "n": 1 / (wrong != "raises")}

    x, y = X.copy(), 3 * X  # The output is right before any call.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        triple(y, x)
    assert statuses(triple)[0] == ("crash" if fault == "raises" else "wrong")
    assert [each.filename for each in caught] == [__file__] * (fault != "raises")
    assert triple.tuning(y, x).best.config == {"COST": 1} and np.array_equal(x, X)


@pytest.mark.filterwarnings("ignore:total")
def test_a_sum_may_be_reordered_but_not_lack_a_term():
    @tune.autotune(knobs={"COST": [1, 7, 64, 1000, 0]})
    def total(x, COST):
        blocks = np.add.reduceat(x[: None if COST else -1], range(0, x.size - 1, COST or 1000))
        return float(np.cumsum(blocks)[-1])

    x = np.random.default_rng(1).standard_normal(20_000).astype(np.float32)
    x[-1] = 5
    total(x - x.mean())
    assert [cost for cost, status in statuses(total).items() if status == "wrong"] == [0]


def test_knobs_may_be_objects_and_constraints_may_read_arguments():
    @tune.autotune(
        {"HOW": [sorted, np.sort], "TILE": [(1, 2), (4, 8), (64, 64)]},
        constraints=[lambda TILE, x, most: TILE[1] <= min(len(x), most), "TILE[0] > 1"],
    )
    def order(x, HOW, TILE, most=100):
        return list(map(float, HOW(x)))

    assert order([3.0, 1.0] * 4) == [1] * 4 + [3] * 4
    assert {(t.config["HOW"], t.config["TILE"]) for t in order.tunings()[0].trials} == {
        (sorted, (4, 8)),
        (np.sort, (4, 8)),
    }


def test_the_hook_waits_for_the_work():
    queue = []

    @tune.autotune({"COST": [2, 1, 3]}, sync=lambda: queue and pause(queue.pop()))
    def launch(COST):
        queue.append(COST)

    assert launch.tuning().best.config == {"COST": 1}


def test_the_defaults_exception_and_ctrl_c_leave_the_arguments_alone():
    stops = [KeyboardInterrupt, None, None, None, KeyError]

    @tune.autotune(knobs={"COST": [1, 0]})
    def f(y, COST):
        y += 1
        if stops and (stop := stops.pop()):
            raise stop
        pause(COST)

    y = np.zeros(3)
    for stop in KeyError, KeyboardInterrupt:
        with pytest.raises(stop):
            f(y)
        assert not y.any()
    assert f.tuning(y).best.config == {"COST": 0}


def test_recursion_uses_the_candidate():
    @tune.autotune(knobs={"COST": [4, 64]})
    def total(x, COST):
        return len(x) if len(x) <= COST else total(x[::2]) + total(x[1::2])

    assert total.tuning(X).best.config == {"COST": 64} and len(total.tunings()) == 1


@tune.autotune(knobs={"COST": [3, 2, 1]})
def shared(x, COST):
    CALLERS.append(threading.get_ident())
    pause(COST)
    return x.sum()


CALLERS = []


def calls_made(size):
    CALLERS.clear()
    assert shared(X[:size]) == X[:size].sum()
    return len(CALLERS)


def test_of_many_threads_one_tunes():
    threads = [threading.Thread(target=shared, args=(X[:5],)) for _ in range(6)]
    for step in threading.Thread.start, threading.Thread.join:
        for thread in threads:
            step(thread)
    assert sorted(CALLERS.count(each) > 6 for each in set(CALLERS))[-2:] == [False, True]


def test_children_forked_during_tuning_share_its_result():
    CALLERS.clear()
    thread = threading.Thread(target=shared, args=(X[:6],))
    thread.start()
    while not CALLERS:
        time.sleep(0.001)
    with multiprocessing.get_context("fork").Pool(3) as pool:
        assert pool.map_async(calls_made, [6] * 3, 1).get(60) == [1] * 3
        assert sorted(pool.map_async(calls_made, [7] * 3, 1).get(60))[:2] == [1, 1]
    thread.join()


def test_torch_tensors_are_restored_and_compared():
    torch = pytest.importorskip("torch")

    @tune.autotune(knobs={"COST": [2, 1, 0]})
    def f(y, w, COST):
        pause(COST)
        y += 1
        return (y * w).sum() + (COST == 0) * 100

    y, w = torch.zeros(8, dtype=torch.bfloat16), torch.rand(8, requires_grad=True)
    with pytest.warns(match="1 of 3"):
        f(y, w).backward()
    assert y.tolist() == w.grad.tolist() == [1] * 8


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"knobs": {"COTS": [1]}}, r"knobs\['COTS'\]: the function has no"),
        ({"knobs": {"COST": 4}}, r"knobs\['COST'\]: expected a list"),
        ({"key": "n"}, "key: the function has no parameter 'n'"),
        ({"default": {"CAST": 1}}, "default"),
        ({"constraints": "COST > 5"}, "COST > 5"),
        ({"strategy": "best"}, "strateg"),
        ({"trials": 0}, "trials"),
        ({"db": "no/such/folder.db"}, "no/such"),
    ],
)
def test_a_mistake_names_its_argument(keys, message):
    with pytest.raises((tune.Error, TypeError), match=message):
        tune.autotune(**{"knobs": {"COST": [1]}, **keys})(lambda x, COST: x)(1)
