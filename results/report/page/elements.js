// Builds elements and words numbers. Users' text only ever becomes a text node or an attribute.

const STATUSES = ["ok", "slow", "wrong", "crash", "timeout", "build_error"];
const OK = 0;
const SLOW = 1;

const byId = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== null));
  return element;
}

const span = (className, ...children) => make("span", { className }, ...children);
const clipped = (text) => make("span", { className: "clip", title: text }, text);
const link = (text, onclick) => make("button", { className: "link", onclick }, text);
const cell = (tag, item) => (item?.tagName === "TD" ? item : make(tag, {}, item ?? ""));
const tableRow = (items) => make("tr", {}, ...items.map((item) => cell("td", item)));

function table(headings, rows) {
  const head = make("tr", {}, ...headings.map((heading) => cell("th", heading)));
  const body = rows.map((row) => (Array.isArray(row) ? tableRow(row) : row));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
}

function bar(fraction) {
  const filled = make("span", {});
  filled.style.width = percent(Math.min(fraction, 1));
  return span("bar", filled);
}

function tile(name, value, note) {
  const parts = [span("note", name), make("b", {}, value), span("note", note)];
  return make("div", { className: "card" }, ...parts);
}

// Leaves equal contents alone, so that an update does not disturb a selection or an open menu.
function fill(id, ...children) {
  const old = byId(id).childNodes;
  const fresh = make("div", {}, ...children).childNodes;
  if (old.length !== fresh.length || [...old].some((node, i) => !node.isEqualNode(fresh[i]))) {
    byId(id).replaceChildren(...fresh);
  }
}

// Keeps the user's choice if it is still on offer.
function offer(id, values, fallback) {
  const chosen = byId(id).selectedIndex < 0 ? null : byId(id).value;
  fill(id, ...values.map((value) => make("option", { value }, value || "nothing")));
  byId(id).value = values.includes(chosen) ? chosen : fallback;
}

const counted = (count) => count.toLocaleString("en");
const percent = (fraction, digits = 0) => `${(100 * fraction).toFixed(digits)}%`;
const rounded = (number, digits) => String(Number(number.toPrecision(digits)));

function durationText(ns) {
  const units = [[3600e9, "h"], [60e9, "min"], [1e9, "s"], [1e6, "ms"], [1e3, "µs"]];
  const fits = ([size]) => ns >= (size > 1e9 ? 2 : 0.9995) * size;
  const [size, unit] = units.find(fits) ?? [1, "ns"];
  return `${rounded(ns / size, 3)} ${unit}`;
}

// A cost is what the tuner lowers. A value is what users know: a time, or a command's number.
const valueOf = (task, cost) => (task.maximize ? -cost : cost);
const valueIn = (result) => result.time_ns ?? result.value;

function valueText(task, value, status) {
  const text = task.objective ? rounded(value, 7) : durationText(value);
  return status === "slow" ? `${task.maximize ? "≤" : "≥"} ${text}` : text;
}

const statusText = (status) => span({ ok: "good", slow: "faint" }[status] ?? "bad", status);

function shapeText(shape) {
  return Object.entries(shape ?? {}).map(([name, value]) => `${name}=${value}`).join(", ");
}

// The clipboard is closed to a page from plain HTTP, so the text is selected too.
function commandLine(task, words) {
  const code = make("code", {}, task.command ? `${task.command} ${words}` : words);
  const copy = () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(code.textContent).catch(() => {});
  };
  return span("command", make("button", { onclick: copy }, "copy"), " ", code);
}
