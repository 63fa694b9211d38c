// The dashboard asks its server for news each second while it is in sight. Its token comes in the
// address's fragment, which browsers do not send, and is kept only for this tab.

const POLL_MS = 1000;
const live = { wanted: null, tag: "", timer: 0, round: 0 };

function choose(kernel, task) {
  Object.assign(live, { wanted: { kernel, task }, tag: "" });
  poll();
}

async function ask(path, headers) {
  const Authorization = `Bearer ${sessionStorage.getItem("token")}`;
  const response = await fetch(path, { headers: { Authorization, ...headers }, cache: "no-store" });
  if (!response.ok && response.status !== 304) {
    throw Object.assign(new Error(await response.text()), { status: response.status });
  }
  return { tag: response.headers.get("ETag"), body: response.ok ? await response.json() : null };
}

// Until the user chooses, the plots follow the newest job.
function newestTask({ jobs }) {
  const found = jobs.flatMap((job) => job.tasks).find((task) => task.task && task.trials > 0);
  return { kernel: found?.kernel ?? "", task: found?.task ?? 0 };
}

async function update(round) {
  const farm = (await ask("farm")).body;
  byId("login").hidden = true;
  byId("farm").hidden = false;
  drawFarm(farm);
  fill("link",
    farm.trouble ? span("bad", `paused, waiting for ${farm.trouble}`) : span("good", "● live"));
  const wanted = live.wanted ?? newestTask(farm);
  const held = live.tag ? { "If-None-Match": live.tag } : {};
  const { tag, body } = await ask(`results?${new URLSearchParams(wanted)}`, held);
  if (body && round === live.round) {
    live.tag = tag;
    present(body.kernels, body.kernel_reports[0], wanted.task);
  }
}

function askForToken(note) {
  sessionStorage.removeItem("token");
  byId("login").hidden = false;
  fill("link", span("bad", note));
}

async function poll() {
  const round = ++live.round;
  clearTimeout(live.timer);
  if (!sessionStorage.getItem("token")) {
    return askForToken("");
  }
  try {
    await update(round);
  } catch (error) {
    if (error.status === 401) {
      return askForToken("that is not the token");
    }
    fill("link", span("bad", error.status ? error.message : "the server does not answer"));
  }
  if (round === live.round && !document.hidden) {
    live.timer = setTimeout(poll, POLL_MS);
  }
}

// What no header could hold is no token.
function logIn(token) {
  sessionStorage.setItem("token", token.replace(/[^!-~]/g, "") || "?");
  poll();
}

function start() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  history.replaceState(null, "", location.pathname);
  return token ? logIn(token) : poll();
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  logIn(byId("token").value);
};
document.addEventListener("visibilitychange", () => document.hidden || poll());
addEventListener("hashchange", start);
start();
