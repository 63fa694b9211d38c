// One task's findings, as the analysis gave them.

const spreadText = ({ spread, runs }) => {
  return spread === null ? "" : `± ${percent(spread, 1)} over ${runs} runs`;
};

function drawTitle(task) {
  const shape = shapeText(task.shape);
  const isLong = shape.length > 60;
  fill("task-title", `${task.kernel} ${isLong ? "" : shape}`, span("faint", ` on ${task.device}`));
  const notes = [
    `Task ${task.task}`,
    isLong && shape,
    task.compiler,
    task.imported ? `imported from ${task.imported}, and not verified here` : task.state,
    task.limits.length > 0 && `limits: ${task.limits.join(", ")}`,
    task.best?.audited === false && !task.imported && "the winner has not been audited",
    ...(task.best?.assumptions ?? []).map((sentence) => `assumes: ${sentence}`),
    task.invalid > 0 && `${counted(task.invalid)} left out, as not valid in the present space`,
  ];
  fill("task-note", notes.filter(Boolean).join(" · "));
}

function defaultTile(task, best) {
  const { status } = task.default;
  const value = valueIn(task.default);
  const note = task.default.within_limits === false ? "past a limit" : "";
  if (value === undefined || task.objective || note) {
    return tile("Default", value === undefined ? status : valueText(task, value, status), note);
  }
  const gain = `${status === "slow" ? "≥ " : ""}${rounded(value / valueIn(best), 3)}×`;
  return tile("Speed-up", gain, `over the default, ${valueText(task, value, status)}`);
}

function drawTiles(task) {
  const [best] = task.top;
  const tally = Object.entries(task.spending)
    .filter(([, { trials }]) => trials > 0)
    .map(([status, { trials }]) => `${counted(trials)} ${status}`);
  const extreme = task.maximize ? "Highest" : "Lowest";
  const name = task.objective ? `${extreme} ${task.objective}` : "Best time";
  const tiles = [
    best ? tile(name, valueText(task, valueIn(best)), spreadText(best)) : tile(name, "none", ""),
    best && task.default && defaultTile(task, best),
    best?.time_ns && task.flops > 0 && tile("GFLOP/s", rounded(task.flops / best.time_ns, 3), ""),
    tile("Trials", counted(task.table.status.length), tally.join(", ")),
  ];
  fill("tiles", ...tiles.filter(Boolean));
}

function drawKnobs(task) {
  const value = ({ word, gap_text }, place) => {
    const gap = place > 0 ? span("note", ` ${gap_text}`) : null;
    return span("value", span(place > 0 ? "" : "good", word), gap);
  };
  const rows = task.knobs.map(({ name, importance, best_values }) => [
    name,
    task.importance_doubt ? "–" : span("", bar(importance), percent(importance)),
    span("", ...best_values.map(value)),
  ]);
  fill("knobs", table(["knob", "importance", "best values"], rows));
  fill("knobs-note", task.importance_doubt ??
    `Together they explain ${percent(task.explained)} of the variation.`);
  fill("edges", ...task.edges.map(({ text, can_widen }) => {
    return make("li", { className: can_widen ? "warn" : "faint" }, text);
  }));
}

function drawTop(task) {
  const rows = task.top.map((result) => [
    valueText(task, valueIn(result), result.status),
    result.gap_text,
    span("faint", spreadText(result)),
    make("code", {}, result.words),
  ]);
  fill("top", table([task.objective ?? "time", "gap", "spread", "configuration"], rows));
}

function drawFailures(task) {
  const opened = [...byId("failures").querySelectorAll("[open]")].map((group) => group.title);
  const groups = task.failures.map(({ status, count, cause, shared, example, message }) => {
    const pattern = shared.length > 0 ? `, all with ${shared.join(" ")}` : "";
    const tally = span("bad", `${counted(count)} ${status}`);
    return make("details", { title: example, open: opened.includes(example) },
      make("summary", {}, tally, `${pattern}: `, span("faint", cause)),
      make("p", {}, commandLine(task, example)),
      message ? make("pre", {}, message) : null);
  });
  fill("failures", ...(groups.length > 0 ? groups : [span("note", "No trial failed.")]));
}

function drawSpending(task) {
  const entries = Object.entries(task.spending).filter(([, { trials }]) => trials > 0);
  const total = entries.reduce((sum, [, spent]) => sum + spent.build_ms + spent.measure_ms, 0);
  const share = (ms) => (ms > 0 ? span("", bar(ms / total), durationText(ms * 1e6)) : "–");
  const rows = entries.map(([status, { trials, build_ms, measure_ms }]) => {
    return [statusText(status), counted(trials), share(build_ms), share(measure_ms)];
  });
  fill("spending", table(["status", "trials", "building", "measuring"], rows));
}

function drawTask(task) {
  const extent = survey(task);
  const hasCosts = extent.rows[OK].length + extent.rows[SLOW].length > 1;
  byId("convergence-card").hidden = byId("spread-card").hidden = !hasCosts;
  byId("knobs-card").hidden = task.top.length < 2;
  byId("top-card").hidden = task.top.length === 0;
  drawTitle(task);
  drawTiles(task);
  drawKnobs(task);
  drawTop(task);
  drawFailures(task);
  drawSpending(task);
  drawTrials(task);
  drawExplorer(task, extent);
  drawPareto(task, extent);
  if (hasCosts) {
    drawConvergence(task, extent);
    drawSpread(task, extent);
  }
}
