// The table of all trials. Only one page of it is ever in the document.

const PAGE = 20;
const listing = { key: "result", direction: 1, first: 0 };

// As a shell takes them.
function rowWords(task, row) {
  return task.table.columns.map(({ values, cells }) => values[cells[row]][1]);
}

function knobField(task, column, index) {
  const parts = task.table.axes.filter((axis) => axis.column === index);
  const order = (a, b) => {
    return parts.reduce((found, axis) => found || axis.level_of[a] - axis.level_of[b], 0);
  };
  return {
    key: `knob ${column.name}`,
    name: column.name,
    compare: (a, b) => order(column.cells[a], column.cells[b]),
    show: (row) => column.values[column.cells[row]][0],
  };
}

function fieldsOf(task) {
  const { status, cost, cause, spread, build_ms, measure_ms, columns } = task.table;
  const field = (key, values, show) => {
    return { key, name: key, compare: (a, b) => values[a] - values[b], show };
  };
  const time = (key, ms) => field(key, ms, (row) => (ms[row] ? durationText(ms[row] * 1e6) : ""));
  const lead = (task.top[0]?.trial ?? 0) - 1; // The winner, whatever lucky first times there are.
  const past = new Set(task.table.past_limits);
  const result = {
    key: "result",
    name: task.objective ?? "time",
    compare: (a, b) => (b === lead) - (a === lead) || status[a] - status[b] ||
      past.has(a) - past.has(b) || cost[a] - cost[b],
    show: (row) => {
      return cost[row] === null
        ? clipped(task.failures[cause[row]].cause)
        : valueText(task, valueOf(task, cost[row]), STATUSES[status[row]]);
    },
  };
  return [
    { key: "trial", name: "trial", compare: (a, b) => a - b, show: (row) => counted(row + 1) },
    field("status", status, (row) => {
      return past.has(row) ? span("faint", "past a limit") : statusText(STATUSES[status[row]]);
    }),
    result,
    ...task.table.metrics.filter(({ name }) => name !== task.objective).map(({ name, values }) => {
      const show = (row) => (values[row] === null ? "" : metricText(name, values[row]));
      return { ...field(name, values, show), key: `metric ${name}` };
    }),
    field("spread", spread, (row) => (spread[row] === null ? "" : `± ${percent(spread[row], 1)}`)),
    ...columns.map((column, index) => knobField(task, column, index)),
    time("build", build_ms),
    time("measure", measure_ms),
  ];
}

// Each word is a status, or KNOB=VALUE. All must hold.
function matchingRows({ table: { status, columns } }, text) {
  const tests = text.split(/\s+/).filter(Boolean).map((word) => {
    const column = columns.find(({ name }) => word.startsWith(`${name}=`));
    const wanted = column
      ? column.values.map(([value]) => word === `${column.name}=${value}`)
      : STATUSES.map((name) => name.startsWith(word.toLowerCase()));
    return (row) => wanted[(column?.cells ?? status)[row]];
  });
  return [...status.keys()].filter((row) => tests.every((test) => test(row)));
}

function sortButton(field) {
  const isChosen = field.key === listing.key;
  const arrow = !isChosen ? "" : listing.direction > 0 ? " ▲" : " ▼";
  return link(field.name + arrow, () => {
    const direction = isChosen ? -listing.direction : 1;
    Object.assign(listing, { key: field.key, direction, first: 0 });
    drawTrials(view.task);
  });
}

function drawPage(task, fields, rows) {
  listing.first = listing.first < rows.length ? listing.first : 0;
  const shown = rows.slice(listing.first, listing.first + PAGE);
  const headings = fields.map(sortButton);
  fill("trials", table([...headings, task.command ? "to repeat it" : ""], shown.map((row) => [
    ...fields.map((field) => field.show(row)),
    task.command ? commandLine(task, rowWords(task, row).join(" ")) : "",
  ])));
  const last = listing.first + shown.length;
  const range = `${counted(listing.first + 1)}–${counted(last)} of ${counted(rows.length)}`;
  fill("range", rows.length > 0 ? range : "none");
  const turn = (step) => () => {
    listing.first += step;
    drawPage(task, fields, rows);
  };
  Object.assign(byId("previous"), { disabled: listing.first === 0, onclick: turn(-PAGE) });
  Object.assign(byId("next"), { disabled: last >= rows.length, onclick: turn(PAGE) });
}

function drawTrials(task) {
  const fields = fieldsOf(task);
  const { compare } = fields.find(({ key }) => key === listing.key) ?? fields[0];
  const rows = matchingRows(task, byId("filter").value);
  drawPage(task, fields, rows.sort((a, b) => listing.direction * compare(a, b)));
  byId("filter").oninput = () => {
    listing.first = 0;
    drawTrials(task);
  };
}
