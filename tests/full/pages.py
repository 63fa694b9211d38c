"""The report and the dashboard in Chromium. test_pages.c runs this in an empty folder."""

import json
import subprocess
import time
import unittest
from pathlib import Path

from browser import open_browser

MARKUP = "</script><img src=x onerror=document.title=404><!--"

KERNEL = f"""
#if V == 4
#error {MARKUP}
#endif
void k(int *y, const int *x) {{
    for (volatile int spin = 0; spin < 300 * V * T_1; spin++) {{}}
    for (int i = 0; i < N; i++) y[i] = x[i] + (V == 3);
}}
"""

REFERENCE = "void k(int *y, const int *x) { for (int i = 0; i < N; i++) y[i] = x[i]; }"

SPEC = {
    "source": "k.c",
    "reference": "plain.c",
    "shape": {"N": 16},
    "knobs": {"V": [1, 2, 3, 4, 5], "T": {"split": "N", "parts": 2}},
    "args": [
        {"name": "y", "type": "int", "size": "N", "role": "out"},
        {"name": "x", "type": "int", "size": "N"},
    ],
}

SCORE = {
    "name": "score",
    "language": "command",
    "run": ["sh", "-c", "echo points: $(({A} * {B} - 4))"],
    "objective": {"name": "points", "goal": "maximize"},
    "knobs": {"A": [1, 2, 3], "B": [1, 5]},
}

# Counts the pixels of a canvas that have a series' colour, which grid lines and labels lack.
COLOURED = """
const canvas = document.getElementById(arguments[0]);
const { data } = canvas.getContext("2d").getImageData(0, 40, canvas.width, canvas.height - 40);
return data.filter((red, i) => i % 4 == 0 && data[i + 3] > 100 && data[i + 1] > red + 40).length;
"""


def tune(line):
    return subprocess.run(f"tune {line}", shell=True, check=True, capture_output=True, text=True)


def write_kernel():
    Path("k.c").write_text(KERNEL)
    Path("plain.c").write_text(REFERENCE)
    Path("k.json").write_text(json.dumps(SPEC))


class Page(unittest.TestCase):
    """After each test: nothing was fetched from elsewhere, and no markup took effect."""

    home = ""

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(open_browser())

    def visit(self, url):
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get(url)

    def tearDown(self):
        events = [json.loads(e["message"])["message"] for e in self.browser.get_log("performance")]
        requests = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        urls = {request["request"]["url"] for request in requests}
        self.assertTrue(urls)
        self.assertEqual([url for url in urls if not url.startswith((self.home, "data:"))], [])
        self.assertEqual(self.find("img"), [])
        self.assertNotEqual(self.browser.title, "404")
        errors = [entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]
        self.assertEqual([entry for entry in errors if entry["source"] != "network"], [])

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def pick(self, selector, text):
        next(element for element in self.find(selector) if element.text.startswith(text)).click()

    def wait_for(self, text, selector):
        deadline = time.monotonic() + 90
        while text not in self.text(selector):
            self.assertLess(time.monotonic(), deadline, f"no {text!r} in {self.text(selector)!r}")
            time.sleep(0.1)

    def assert_plots_draw(self):
        for canvas in ("convergence", "spread", "scatter"):
            self.assertGreater(self.browser.execute_script(COLOURED, canvas), 30, canvas)


class Report(Page):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        write_kernel()
        tune("run k.json --strategy exhaustive --no-cutoff --shape N=16 --shape N=8")
        Path("score.json").write_text(json.dumps(SCORE))
        tune("run score.json")
        cache = {
            "kernel_name": MARKUP,
            "device_name": MARKUP,
            "tune_params_keys": [MARKUP],
            "tune_params": {MARKUP: [MARKUP, "b"]},
            "cache": {value: {MARKUP: value, "time": len(value)} for value in (MARKUP, "b")},
        }
        Path("cache.json").write_text(json.dumps(cache))
        tune("import cache.json")
        cls.home = Path(tune("report").stdout.strip()).resolve().as_uri()

    def open_task(self):
        self.visit(self.home)
        self.pick("#kernel option", "k")
        next(row for row in self.find("#tasks tbody tr") if "N=16" in row.text).find_element(
            "css selector", "button"
        ).click()

    def test_plots_draw_in_light_and_dark_and_fit_a_phone(self):
        for scheme, width in (("dark", 380), ("light", 1280)):
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
            self.open_task()
            self.assert_plots_draw()
            needed = self.browser.execute_script("return document.documentElement.scrollWidth")
            self.assertLessEqual(needed, width)

    def test_two_knobs_make_a_map_and_shapes_are_compared(self):
        self.open_task()
        self.pick("#across option", "V")
        self.pick("#down option", "T[1]")
        self.assertEqual(self.texts("#two-knobs td:first-child"), ["1", "2", "4", "8", "16"])
        self.assertEqual(self.texts("#two-knobs td:nth-child(4)"), ["wrong"] * 5)
        self.assertEqual(len(self.find("#tasks td.cell")), 4)

    def test_trials_sort_and_filter_and_their_commands_run(self):
        self.open_task()
        self.assertEqual(self.text("#range"), "1–20 of 25")
        self.pick("#trials th button", "V")
        self.pick("#trials th button", "V")
        column = [text.split()[0] for text in self.texts("#trials th button")].index("V") + 1
        self.assertEqual(self.texts(f"#trials td:nth-child({column})")[4:6], ["5", "4"])
        self.find("#filter")[0].send_keys("ok T=2,8")
        self.assertEqual(self.text("#range"), "1–3 of 3")
        command = self.texts("#trials code")[0]
        self.assertIn("V=5 T=2,8: ok", tune(command.removeprefix("tune ")).stdout)

    def test_an_objective_is_shown_as_its_own_number_and_highest_first(self):
        self.visit(self.home)
        self.pick("#kernel option", "score")
        self.assertIn("Highest points11", self.text("#tiles"))
        self.assertEqual(self.texts("#trials td:nth-child(3)"), ["11", "6", "1", "-1", "-2", "-3"])
        self.assert_plots_draw()
        self.pick("#across option", "A")
        self.pick("#down option", "B")
        self.assertIn("--good-tint", self.find("#two-knobs td")[-1].get_attribute("style"))

    def test_markup_in_names_and_compilers_messages_stays_text(self):
        self.open_task()
        self.assertIn("</script><img src=x", self.text("#failures pre"))
        self.pick("#kernel option", "</script>")
        for place in ("#task-title", "#knobs", "#top", "#trials th", "#across"):
            self.assertIn(MARKUP, self.text(place))


class Dashboard(Page):
    def start(self, *command):
        process = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def setUp(self):
        self.state = Path(self._testMethodName)
        self.server = self.start("tune-server", "--state", self.state, "--log-level", "error")
        self.server.stdout.readline()
        self.link = (self.state / "dashboard.url").read_text().strip()
        self.home, self.token = self.link.split("#token=")

    def test_it_asks_for_its_token(self):
        self.visit(self.home)
        self.assertFalse(self.find("#farm")[0].is_displayed())
        self.find("#token")[0].send_keys("wrong\n")
        self.wait_for("not the token", "#link")
        self.find("#token")[0].clear()
        self.find("#token")[0].send_keys(self.token + "\n")
        self.wait_for("live", "#link")
        self.assertTrue(self.find("#farm")[0].is_displayed())

    def test_it_follows_the_farm_without_a_reload(self):
        write_kernel()
        run = f"run k.json --detach --strategy exhaustive --join {self.state}/admin.token"
        self.visit(self.link)
        self.wait_for("None has joined", "#workers")
        self.assertNotIn(self.token, self.browser.current_url)
        tune(f"{run} --trials 3")
        self.wait_for("waiting for", "#jobs")
        self.start("tune-worker", "--join", self.state / "worker.token", "--name", "<img src=x>")
        self.wait_for("<img src=x>", "#workers")
        self.wait_for("of 3", "#range")
        tune(f"{run} --trials 25")
        self.wait_for("of 25", "#range")
        self.assert_plots_draw()
        self.assertIn("</script><img src=x", self.text("#failures"))
        self.server.kill()
        self.wait_for("does not answer", "#link")


if __name__ == "__main__":
    unittest.main()
