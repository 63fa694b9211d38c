"""Times a report on 100,000 trials, and what an open dashboard costs the farm of farm.py.

./dev build tune bench-farm_server bench-farm_workers
/usr/bin/python3 bench/report.py build/release report dashboard
"""

import argparse
import http.client
import json
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from urllib.parse import urlsplit

from browser import open_browser
from farm import Farm, open_farm, rate

TRIALS = 100_000

# Each is timed up to the next frame.
ACTIONS = {
    "sort by a knob": "document.querySelectorAll('#trials th button')[5].click()",
    "filter": "byId('filter').value = 'ok A=3'; byId('filter').oninput()",
    "plot two knobs": "byId('down').selectedIndex = 1; byId('down').onchange()",
}
UNTIL_PAINTED = "requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)))"


def time_in_browser(page: Path) -> None:
    with open_browser() as browser:
        browser.get("data:text/html,warm")
        browser.get(page.as_uri())
        start = "const done = arguments[0]; const began ="
        print(f"  opened in {browser.execute_async_script(f'{start} 0; {UNTIL_PAINTED}'):.0f} ms")
        for name, action in ACTIONS.items():
            script = f"{start} performance.now(); {action}; {UNTIL_PAINTED}"
            print(f"  {name}: {browser.execute_async_script(script):.0f} ms")


def report(farm: Farm) -> None:
    farm.add_workers(64, 0, "active")
    farm.submit("random", TRIALS)
    while json.loads(farm.tune("jobs --json"))["state"] != "done":
        time.sleep(0.5)
    for name in ("show", "report"):
        command = [str(farm.build / "bin/tune"), name, "--db", "state/tune.db"]
        times = []
        for _ in range(3):
            began = time.perf_counter()
            subprocess.run(command, cwd=farm.folder, stdout=subprocess.DEVNULL, check=True)
            times.append(time.perf_counter() - began)
        print(f"tune {name}, {TRIALS:,} trials: {statistics.median(times):.2f} s")
    page = farm.folder / "tune-report.html"
    print(f"  {page.stat().st_size / 1e6:.1f} MB")
    time_in_browser(page)


def poll(link: str, closed: threading.Event, updates: list[str]) -> None:
    """Asks what the page asks, as often. A browser would usually be on another machine."""
    url = urlsplit(link)
    connection = http.client.HTTPConnection(url.netloc)
    headers = {"Authorization": f"Bearer {url.fragment.removeprefix('token=')}"}
    while not closed.is_set():
        for path in ("/farm", "/results?kernel=k&task=1"):
            connection.request("GET", path, headers={**headers, "If-None-Match": updates[-1]})
            response = connection.getresponse()
            response.read()
            assert response.status in (200, 304), response.status
        if response.status == 200:
            updates.append(response.headers["ETag"])
        closed.wait(1)
    connection.close()


@contextmanager
def page_open(farm: Farm, updates: list[str]) -> Iterator[None]:
    link = (farm.folder / "state/dashboard.url").read_text().strip()
    closed = threading.Event()
    thread = threading.Thread(target=poll, args=(link, closed, updates))
    thread.start()
    try:
        yield
    finally:
        closed.set()
        thread.join()


def dashboard(farm: Farm) -> None:
    """Takes turns, so that the store's growth weighs equally on both."""
    workers = farm.add_workers(64, 0, "active")
    farm.submit("random", 10**8)
    rate(workers, "trials", 1)
    rates: dict[bool, list[float]] = {False: [], True: []}
    updates = [""]
    for is_open in [False, True, True, False] * 3:
        with page_open(farm, updates) if is_open else nullcontext():
            rates[is_open].append(rate(workers, "trials", 2))
    for is_open, values in rates.items():
        mean, spread = statistics.mean(values), statistics.stdev(values) / len(values) ** 0.5
        print(f"dashboard {'open' if is_open else 'closed'}: {mean:.0f} ± {spread:.0f} trials/s")
    cost = 1 - sum(rates[True]) / sum(rates[False])
    print(f"  it costs {cost:.1%}; its plots were updated {len(updates) - 1} times")


def main() -> None:
    scenarios = {scenario.__name__: scenario for scenario in (report, dashboard)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("scenarios", nargs="+", choices=scenarios)
    args = parser.parse_args()
    for name in args.scenarios:
        with open_farm(args.build.resolve()) as farm:
            scenarios[name](farm)


if __name__ == "__main__":
    main()
