// A kernel's tasks side by side, and the choice of one. report.js or live.js supplies choose().

const view = { kernelReport: null, task: null };

function transferCell(target, transfer) {
  const value = valueIn(transfer);
  const notes = [
    value !== undefined && valueText(target, value, transfer.status),
    transfer.kind === "neighbours" && "the median of the trials that differ in one knob",
    transfer.refitted && "refitted to this shape",
  ];
  const title = notes.filter(Boolean).join(", ");
  if (typeof transfer.gap === "number") {
    return tinted(transfer.text, Math.min(1, Math.sqrt(transfer.gap)), title);
  }
  const className = transfer.status && value === undefined ? "cell bad" : "cell faint";
  return make("td", { className, title }, transfer.text);
}

function taskRow(task, compared) {
  const costs = compared.map((target, i) => {
    return task.winner_on.length > 0 ? transferCell(target, task.winner_on[i]) : "";
  });
  const row = tableRow([
    link(`task ${task.task}`, () => choose(task.kernel, task.task)),
    clipped(task.device),
    clipped(task.label),
    counted(task.trials),
    task.best ? valueText(task, valueIn(task.best)) : "–",
    ...costs,
  ]);
  row.className = task === view.task ? "chosen" : "";
  return row;
}

function drawSiblings({ tasks, stale, cut }) {
  const compared = tasks.filter((task) => task.winner_on.length > 0);
  const headings = compared.map((task) => make("div", { className: "centred" }, `on ${task.task}`));
  const rows = tasks.map((task) => taskRow(task, compared));
  fill("tasks", table(["", "device", "shape", "trials", "best", ...headings], rows));
  const notes = [
    compared.length > 0 && "Each row shows how that task's winner does on the others, against " +
      "their own winners. ~ is estimated from similar trials, and ≥ is a lower bound.",
    stale > 0 && `Stale tasks left out: ${counted(stale)}.`,
    cut && `These are only the newest ${counted(tasks.length)} tasks.`,
  ];
  fill("tasks-note", notes.filter(Boolean).join(" "));
}

function draw() {
  byId("empty").hidden = Boolean(view.task);
  byId("task").hidden = !view.task;
  byId("siblings").hidden = !view.task || view.kernelReport.tasks.length < 2;
  if (view.task) {
    document.title = `${view.kernelReport.kernel} · tune`;
    drawSiblings(view.kernelReport);
    drawTask(view.task);
  }
}

// Shows the task with this number, or else the first that came with its trials.
function present(kernels, kernelReport, number) {
  const full = kernelReport?.tasks.filter((task) => task.table) ?? [];
  Object.assign(view, { kernelReport, task: full.find((task) => task.task === number) ?? full[0] });
  offer("kernel", kernels, "");
  byId("kernel").value = kernelReport?.kernel ?? "";
  byId("kernel-choice").hidden = kernels.length < 2;
  draw();
}

byId("kernel").onchange = () => choose(byId("kernel").value, 0);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
