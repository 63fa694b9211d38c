// Results against one knob, as a scatter plot, or against two, as a map of the best.

const MOST_BANDS = 16;

// The parts of a compound knob, and before them the whole knob if it has few values.
function axesOf({ table: { axes, columns } }) {
  return columns.flatMap((column, index) => {
    const parts = axes.filter((axis) => axis.column === index && axis.levels.length > 1);
    if (parts[0]?.name === column.name || parts.length < 2 || column.values.length > 24) {
      return parts;
    }
    const words = column.values.map(([word]) => word);
    const levels = [...words].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const level_of = words.map((word) => levels.indexOf(word));
    return [{ name: column.name, column: index, levels, level_of }, ...parts];
  });
}

const levelAt = (task, axis, row) => axis.level_of[task.table.columns[axis.column].cells[row]];

// The best row of each group. A failure stands only where nothing ran.
function bestRows(task, groupOf) {
  const { cost } = task.table;
  const best = [];
  for (let row = 0; row < cost.length; row++) {
    const group = groupOf(row);
    const held = best[group];
    if (held === undefined || (cost[row] ?? Infinity) < (cost[held] ?? Infinity)) {
      best[group] = row;
    }
  }
  return best;
}

function drawOneKnob(task, extent, axis) {
  const { cost } = task.table;
  const jitter = (row) => (((row * 0.618034) % 1) - 0.5) * 0.5;
  const line = bestRows(task, (row) => levelAt(task, axis, row)).flatMap((row, x) => {
    return cost[row] === null ? [] : [{ x, y: valueOf(task, cost[row]), row }];
  });
  const points = trialPoints(task, extent, (row) => levelAt(task, axis, row) + jitter(row));
  const x = {
    type: "linear",
    title: axis.name,
    min: -0.5,
    max: axis.levels.length - 0.5,
    afterBuildTicks: (scale) => (scale.ticks = axis.levels.map((_, value) => ({ value }))),
    ticks: { callback: (level) => axis.levels[level] },
  };
  const datasets = [bestLine("best", line), ...points];
  plot("scatter", "scatter", { datasets }, { x, y: valueAxis(task, extent) }, (item) => {
    return describePoint(task, item.raw);
  });
}

// Neighbouring levels share a band where there are many.
function bandsOf({ levels }) {
  const size = Math.ceil(levels.length / MOST_BANDS);
  const names = [];
  for (let first = 0; first < levels.length; first += size) {
    const last = Math.min(first + size, levels.length) - 1;
    names.push(last > first ? `${levels[first]}…${levels[last]}` : levels[first]);
  }
  return { size, names };
}

// 0 is the best, and 1 the worst.
function tinted(text, badness, title) {
  const tint = badness < 0.5 ? "good" : "bad";
  const element = make("td", { className: "cell", title }, text);
  element.style.background = `rgba(var(--${tint}-tint), ${Math.abs(1 - 2 * badness) * 0.6})`;
  return element;
}

function drawTwoKnobs(task, { scale }, across, down) {
  const { status, cost } = task.table;
  const [columns, lines] = [bandsOf(across), bandsOf(down)];
  const band = (axis, { size }, row) => Math.floor(levelAt(task, axis, row) / size);
  const best = bestRows(task, (row) => {
    return band(down, lines, row) * columns.names.length + band(across, columns, row);
  });
  const height = (row) => valueOf(task, scale(valueOf(task, cost[row])));
  const heights = best.filter((row) => cost[row] !== null).map(height);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const cellOf = (row) => {
    if (row === undefined || cost[row] === null) {
      return row === undefined ? span("faint", "·") : statusText(STATUSES[status[row]]);
    }
    const text = valueText(task, valueOf(task, cost[row]), STATUSES[status[row]]);
    const badness = Math.sqrt((height(row) - low) / (high - low) || 0);
    return tinted(text, badness, rowWords(task, row).join(" "));
  };
  const rows = lines.names.map((name, line) => [
    span("faint", name),
    ...columns.names.map((_, column) => cellOf(best[line * columns.names.length + column])),
  ]);
  fill("two-knobs", table([`${down.name} \\ ${across.name}`, ...columns.names], rows));
}

function drawExplorer(task, extent) {
  const axes = axesOf(task);
  byId("explorer-card").hidden = axes.length === 0 || extent.low > extent.high;
  if (byId("explorer-card").hidden) {
    return;
  }
  const names = axes.map((axis) => axis.name);
  const leading = axes.find((axis) => task.table.columns[axis.column].name === task.knobs[0].name);
  offer("across", names, (leading ?? axes[0]).name);
  offer("down", ["", ...names.filter((name) => name !== byId("across").value)], "");
  const [across, down] = ["across", "down"].map((id) => axes[names.indexOf(byId(id).value)]);
  byId("one-knob").hidden = Boolean(down);
  byId("two-knobs").hidden = !down;
  fill("explorer-note", `${down ? "Each cell" : "The line"} is the best over all other knobs.`);
  if (down) {
    drawTwoKnobs(task, extent, across, down);
  } else {
    drawOneKnob(task, extent, across);
  }
  byId("across").onchange = byId("down").onchange = () => drawExplorer(task, extent);
}
