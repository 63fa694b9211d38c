"""Loads a real server (TLS, scheduler, search, durable commits) with simulated builds and devices.

    ./dev build tune bench-farm_server bench-farm_workers
    python3 bench/farm.py build/release throughput busy idle soak shapes queue

The store goes in a temporary folder under $TMPDIR, which should be on a real disk.
"""

import argparse
import json
import os
import resource
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

SPEC = {
    "source": "k.c",
    "shape": {"JOB": 0},
    "knobs": {name: "range(16)" for name in "ABCDEFG"},
    "args": [{"name": "y", "type": "float", "size": 64, "role": "out"}],
}


class Farm:
    """A server in a folder of its own. Its programs end with `stack`."""

    def __init__(self, build: Path, folder: Path, stack: ExitStack) -> None:
        self.build, self.folder, self.stack = build, folder, stack
        (folder / "k.c").write_text("void k(float *y) {}\n")
        (folder / "k.json").write_text(json.dumps(SPEC))
        self.start_server()

    def start_server(self) -> None:
        token = self.folder / "state/admin.token"
        token.unlink(missing_ok=True)
        options = "--state state --listen 127.0.0.1:0 --log-level warning"
        self.server = self.start("bench/bench-farm_server", *options.split())
        while not token.exists():
            if self.server.poll() is not None:
                raise RuntimeError("the server did not start")
            time.sleep(0.01)

    def stop(self) -> float:
        """How long the server took to end."""
        began = time.monotonic()
        self.server.terminate()
        self.server.wait()
        return time.monotonic() - began

    def start(self, program: str, *words: str) -> subprocess.Popen[str]:
        command = [str(self.build / program), *words]
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def tune(self, line: str) -> str:
        command = [str(self.build / "bin/tune"), *line.split(), "--join", "state/admin.token"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True)
        return done.stdout

    def add_workers(self, count: int, trial_ms: int, label: str) -> subprocess.Popen[str]:
        options = f"state/worker.token --workers {count} --trial-ms {trial_ms} --label {label}"
        workers = self.start("bench/bench-farm_workers", *options.split())
        while self.tune("workers").count(label) < count:
            time.sleep(0.5)
        return workers

    def submit(self, strategy: str, trials: int, options: str = "") -> None:
        self.tune(
            f"run k.json --detach --device active --strategy {strategy} --trials {trials} {options}"
        )

    def footprint(self) -> str:
        process = Path(f"/proc/{self.server.pid}")
        pages = int((process / "statm").read_text().split()[1])
        descriptors = len(list((process / "fd").iterdir()))
        return f"{pages * resource.getpagesize() / 1e6:.0f} MB, {descriptors} descriptors"

    def cpu_seconds(self) -> float:
        """The server's own, without its compilers'."""
        fields = Path(f"/proc/{self.server.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def jobs_latency(self) -> str:
        times = []
        for _ in range(20):
            began = time.perf_counter()
            self.tune("jobs")
            times.append(1000 * (time.perf_counter() - began))
        return f"`tune jobs` in {statistics.median(times):.0f} ms (worst of 20: {max(times):.0f})"


@contextmanager
def open_farm(build: Path) -> Iterator[Farm]:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        yield Farm(build, Path(folder), stack)


def totals_after(workers: subprocess.Popen[str], seconds: float) -> dict[str, int]:
    """The workers' totals, `seconds` from now."""
    assert workers.stdout
    until_ms = 1000 * (time.monotonic() + seconds)
    for line in workers.stdout:
        totals: dict[str, int] = json.loads(line)
        if totals["ms"] >= until_ms:
            return totals
    raise RuntimeError("the workers have ended")


def rate(workers: subprocess.Popen[str], key: str, seconds: float) -> float:
    first = totals_after(workers, 0)
    last = totals_after(workers, seconds)
    return 1000 * (last[key] - first[key]) / (last["ms"] - first["ms"])


def throughput(farm: Farm, seconds: float) -> None:
    workers = farm.add_workers(64, 0, "active")
    farm.submit("random", 10**8)
    print(f"64 instant workers, random: {rate(workers, 'trials', seconds):.0f} trials/s")
    print(f"  meanwhile {farm.jobs_latency()}")


def busy(farm: Farm, seconds: float) -> None:
    workers = farm.add_workers(64, 250, "active")
    farm.submit("anneal", 10**8)
    share = rate(workers, "busy_ms", seconds) / 1000 / 64
    print(f"64 workers, 250 ms trials, anneal: {share:.1%} busy")
    print(f"  meanwhile {farm.jobs_latency()}")


def idle(farm: Farm, seconds: float) -> None:
    farm.add_workers(1000, 0, "spare")
    time.sleep(6)  # Each polls again.
    print(f"1,000 idle workers: {farm.footprint()}, {farm.jobs_latency()}")
    throughput(farm, seconds)
    print(f"  with the idle ones still there: {farm.footprint()}")


def soak(farm: Farm, _seconds: float) -> None:
    """A million trials, as 100 jobs of 10,000."""
    farm.add_workers(64, 0, "active")
    began = time.monotonic()
    for job in range(1, 101):
        farm.submit("random", 10_000, f"--shape JOB={job}")
        while (status := json.loads(farm.tune("jobs --json").splitlines()[-1]))["state"] != "done":
            assert status["state"] in ("waiting", "running"), status
            time.sleep(0.3)
        assert status["tasks"][0]["trials"] == 10_000, status
        if job == 1 or job % 10 == 0:
            elapsed = time.monotonic() - began
            print(f"{job * 10_000:>9,} trials, {elapsed:4.0f} s: {farm.footprint()}", flush=True)


def shapes(farm: Farm, _seconds: float) -> None:
    """One job of many shapes, with two trials for each, on a new store."""
    command = {"language": "command", "run": ["echo", "{JOB} {A}"], "name": "k"}
    for kind, spec in ("C kernel", SPEC), ("command", command | {"knobs": {"A": "range(16)"}}):
        for budget in "--trials 2", "--total-trials {total}":
            costs = [shapes_cost(farm.build, spec, count, budget) for count in (1000, 10_000)]
            print(
                f"{kind}, {budget.split()[0]}: server CPU {costs[0]:.2f} s for 1,000 shapes, "
                f"{costs[1]:.2f} s for 10,000 ({costs[1] / costs[0]:.1f} times)",
                flush=True,
            )


def shapes_cost(build: Path, spec: Mapping[str, object], count: int, budget: str) -> float:
    with open_farm(build) as farm:
        listed = [{"JOB": size} for size in range(count)]
        (farm.folder / "k.json").write_text(json.dumps({**spec, "shapes": listed}))
        farm.add_workers(4, 0, "active")
        farm.tune(f"run k.json --device active {budget.format(total=2 * count)}")
        return farm.cpu_seconds()


def queue(farm: Farm, seconds: float) -> None:
    """10,000 unfinished jobs of one kernel, as a restarted server finds them."""
    for kind in "equal tasks", "distinct shapes":
        with open_farm(farm.build) as queued:
            queued.submit("random", 10**8, "--shape JOB=0")
            queued.stop()
            copy_job(queued.folder / "state/tune.db", 10_000, kind == "distinct shapes")
            queued.start_server()
            workers = queued.add_workers(64, 0, "active")
            print(f"10,000 jobs, {kind}: {rate(workers, 'trials', seconds):.0f} trials/s")
            print(f"  meanwhile {queued.jobs_latency()}; {queued.footprint()}")
            print(f"  SIGTERM ends it in {queued.stop():.1f} s", flush=True)


def copy_job(store: Path, count: int, distinct: bool) -> None:
    """Much quicker than as many submissions, each with a TLS handshake."""
    with closing(sqlite3.connect(store)) as database, database:
        status, request = map(
            json.loads, database.execute("SELECT status, request FROM job").fetchone()
        )
        for job in range(2, count + 1):
            status["id"] = request["nonce"] = job
            request["shapes"] = [f"JOB={job * distinct}"]
            database.execute(
                "INSERT INTO job (id, finished, status, request) VALUES (?, 0, ?, ?)",
                (job, json.dumps(status), json.dumps(request)),
            )


SCENARIOS: dict[str, Callable[[Farm, float], None]] = {
    scenario.__name__: scenario for scenario in (throughput, busy, idle, soak, shapes, queue)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("scenarios", nargs="+", choices=SCENARIOS)
    parser.add_argument("--seconds", type=float, default=15, help="how long to measure a rate")
    args = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for name in args.scenarios:
        with open_farm(args.build.resolve()) as farm:
            SCENARIOS[name](farm, args.seconds)


if __name__ == "__main__":
    main()
