// The Pareto front of two metrics, among all ok trials.

// Its value in each row, or null.
function metricValues(task, name) {
  return task.table.metrics.find((metric) => metric.name === name)?.values ?? task.table.cost;
}

const metricText = (name, value) => (name === "time" ? durationText(value) : rounded(value, 7));

function metricAxis(name, rows, values) {
  const low = rows.reduce((least, row) => Math.min(least, values[row]), Infinity);
  const high = rows.reduce((most, row) => Math.max(most, values[row]), -Infinity);
  const task = { objective: name === "time" ? null : name };
  return valueAxis(task, { low, high, isLogarithmic: low > 0 && high > 8 * low });
}

function plotFront(task, { x, y, front }, extent) {
  const [xs, ys] = [metricValues(task, x), metricValues(task, y)];
  const point = (row) => ({ x: xs[row], y: ys[row], row });
  const rows = extent.rows[OK].filter((row) => xs[row] !== null && ys[row] !== null);
  const past = new Set(task.table.past_limits);
  const series = (label, shade, isPast) => {
    const own = rows.filter((row) => past.has(row) === isPast);
    const data = own.filter((_, i) => i % Math.ceil(own.length / MOST_POINTS) === 0).map(point);
    return { label, data, backgroundColor: color(shade) + "b0", borderWidth: 0, pointRadius: 2.5 };
  };
  const winner = task.top.slice(0, 1).map(({ trial }) => point(trial - 1));
  const datasets = [
    { ...bestLine("winner", winner), showLine: false, pointStyle: "rectRot", pointRadius: 7 },
    { ...bestLine("front", front.map(({ trial }) => point(trial - 1))), stepped: "after" },
    series(past.size > 0 ? "within the limits" : "ok", "ok", false),
    series("past them", "slow", true),
  ];
  const scales = { x: metricAxis(x, rows, xs), y: metricAxis(y, rows, ys) };
  plot("pareto", "scatter", { datasets }, scales, ({ raw }) => [
    `${x} ${metricText(x, raw.x)}, ${y} ${metricText(y, raw.y)}`,
    `trial ${raw.row + 1}`,
    ...rowWords(task, raw.row).slice(0, 12),
  ]);
}

function drawPareto(task, extent) {
  const fronts = task.pareto.filter(({ front }) => front.length > 1 || task.limits.length > 0);
  byId("pareto-card").hidden = fronts.length === 0;
  if (fronts.length === 0) {
    return;
  }
  const titles = fronts.map(({ x, y }) => `${y} against ${x}`);
  offer("pareto-pair", titles, titles[0]);
  byId("pareto-pair").onchange = () => drawPareto(task, extent);
  const chosen = fronts[titles.indexOf(byId("pareto-pair").value)];
  const cells = ({ trial, within_limits, words }) => [
    ...[chosen.x, chosen.y].map((name) => metricText(name, metricValues(task, name)[trial - 1])),
    trial === task.top[0]?.trial
      ? span("good", "winner")
      : span("faint", within_limits ? "" : "past a limit"),
    make("code", {}, words),
  ];
  plotFront(task, chosen, extent);
  fill("pareto-front", table([chosen.x, chosen.y, "", "configuration"], chosen.front.map(cells)));
}
