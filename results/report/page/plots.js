// What the plots share, and those of convergence and spread.

const MOST_POINTS = 1500; // Of each status.
const BINS = 36;

const color = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

function plot(id, type, data, scales, label) {
  const axis = (own) => ({
    ...own,
    grid: { color: color("line"), borderColor: color("line"), ...own.grid },
    ticks: { color: color("faint"), maxRotation: 0, autoSkipPadding: 14, ...own.ticks },
    title: { display: true, color: color("faint"), text: own.title },
  });
  const legend = { color: color("faint"), usePointStyle: true, boxWidth: 7, boxHeight: 7 };
  const options = {
    animation: false,
    maintainAspectRatio: false,
    scales: { x: axis(scales.x), y: axis(scales.y) },
    plugins: { legend: { align: "end", labels: legend }, tooltip: { callbacks: { label } } },
  };
  data.datasets = data.datasets.filter((series) => series.data.length > 0);
  const chart = Chart.getChart(id);
  if (chart) {
    Object.assign(chart, { data, options }).update();
  } else {
    new Chart(id, { type, data, options });
  }
}

// The rows of each status that has a cost, the range of their values, and a scale that suits it.
function survey(task) {
  const rows = [[], []];
  let [low, high] = [Infinity, -Infinity];
  task.table.cost.forEach((cost, row) => {
    if (cost !== null) {
      rows[task.table.status[row]].push(row);
      low = Math.min(low, valueOf(task, cost));
      high = Math.max(high, valueOf(task, cost));
    }
  });
  const isLogarithmic = low > 0 && high > 8 * low;
  const [scale, unscale] = isLogarithmic ? [Math.log, Math.exp] : [Number, Number];
  return { rows, low, high, isLogarithmic, scale, unscale };
}

// 1, 2 and 5 times the powers of ten, or just the powers where there are many.
function roundTicks({ min, max }) {
  const ticks = [];
  for (let power = 10 ** Math.floor(Math.log10(min)); power <= max; power *= 10) {
    ticks.push(...(max > 1000 * min ? [1] : [1, 2, 5]).map((step) => ({ value: step * power })));
  }
  return ticks.filter(({ value }) => value >= min && value <= max);
}

function valueAxis(task, { isLogarithmic, low, high }) {
  const axis = {
    type: "linear",
    title: task.objective ?? "time",
    ticks: { callback: (value) => valueText(task, value), maxTicksLimit: 10 },
  };
  const afterBuildTicks = (scale) => (scale.ticks = roundTicks(scale));
  const logarithmic = { type: "logarithmic", min: low / 1.2, max: high * 1.2, afterBuildTicks };
  return isLogarithmic ? { ...axis, ...logarithmic } : axis;
}

// An even sample of the trials, as a series for each status.
function trialPoints(task, extent, place) {
  return [OK, SLOW].map((status) => {
    const rows = extent.rows[status];
    const data = [];
    for (let i = 0; i < rows.length; i += Math.max(1, rows.length / MOST_POINTS)) {
      const row = rows[Math.floor(i)];
      data.push({ x: place(row), y: valueOf(task, task.table.cost[row]), row });
    }
    const isDense = data.length > 300;
    return {
      label: STATUSES[status],
      data,
      backgroundColor: color(STATUSES[status]) + (isDense ? "80" : "d0"),
      borderWidth: 0,
      pointStyle: status === SLOW ? "triangle" : "circle",
      pointRadius: (isDense ? 1.5 : 2.5) + status,
    };
  });
}

function bestLine(label, data) {
  const [borderColor, backgroundColor] = [color("best"), color("best")];
  return { label, data, borderColor, backgroundColor, showLine: true, borderWidth: 2 };
}

function describePoint(task, { y, row }) {
  const status = STATUSES[task.table.status[row]];
  const words = row === undefined ? [] : [`trial ${row + 1}`, ...rowWords(task, row).slice(0, 12)];
  return [valueText(task, y, status), ...words];
}

function drawConvergence(task, extent) {
  const count = task.table.cost.length;
  const steps = task.convergence.steps.map((step) => {
    return { x: step.trial, y: valueIn(step), row: step.trial - 1 };
  });
  const line = steps.length > 0 ? [...steps, { x: count, y: steps.at(-1).y }] : [];
  const best = { ...bestLine("best so far", line), stepped: "before", pointRadius: 0 };
  const datasets = [best, ...trialPoints(task, extent, (row) => row + 1)];
  const x = { type: "linear", title: "trial", min: 0, max: count, ticks: { precision: 0 } };
  const scales = { x, y: valueAxis(task, extent) };
  plot("convergence", "scatter", { datasets }, scales, (item) => describePoint(task, item.raw));
  fill("verdict", task.convergence.text);
}

function drawSpread(task, { rows, low, high, scale, unscale }) {
  const bins = high > low ? BINS : 1;
  const width = (scale(high) - scale(low)) / bins;
  const datasets = [OK, SLOW].map((status) => {
    const data = rows[status].length > 0 ? new Array(bins).fill(0) : [];
    for (const row of rows[status]) {
      const place = (scale(valueOf(task, task.table.cost[row])) - scale(low)) / width || 0;
      data[Math.min(bins - 1, Math.floor(place))]++;
    }
    const backgroundColor = color(STATUSES[status]);
    return { label: STATUSES[status], data, backgroundColor, categoryPercentage: 1 };
  });
  const middle = (_, bin) => unscale(scale(low) + (bin + 0.5) * width);
  const labels = Array.from({ length: bins }, middle).map((value) => {
    return task.objective ? rounded(value, 4) : durationText(value);
  });
  const x = { stacked: true, title: task.objective ?? "time", grid: { display: false } };
  const y = { stacked: true, title: "trials", ticks: { precision: 0 } };
  plot("spread", "bar", { labels, datasets }, { x, y }, (item) => {
    return `${counted(item.raw)} ${item.dataset.label}`;
  });
}
