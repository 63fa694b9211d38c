// The dashboard's jobs and workers.

const MOST_WORKERS = 200;
const SILENT_S = 8; // An idle worker polls every five seconds.
const RATE_MS = 10000;
const readings = [];

function trialRate({ now_ms, trials }) {
  readings.push({ now_ms, trials });
  while (readings[0].now_ms < now_ms - RATE_MS || readings[0].trials > trials) {
    readings.shift();
  }
  const seconds = (now_ms - readings[0].now_ms) / 1000;
  return seconds > 0 ? rounded((trials - readings[0].trials) / seconds, 3) : "–";
}

const secondsText = (seconds) => (seconds < 1 ? "0 s" : durationText(Math.floor(seconds) * 1e9));

function jobRows(job) {
  const tint = { running: "good", waiting: "warn", failed: "bad" }[job.state] ?? "faint";
  const lead = [`${job.job}`, span(tint, job.state), job.owner, secondsText(job.elapsed_s)];
  const note = job.error ?? (job.waiting_for && `waiting for ${job.waiting_for}`);
  const rows = job.tasks.map((task) => [
    task.task ? link(task.kernel, () => choose(task.kernel, task.task)) : task.kernel,
    clipped(shapeText(task.shape)),
    span("", job.limit > 0 ? bar(task.trials / job.limit) : null, counted(task.trials)),
    task.best === null ? "–" : valueText(task, valueOf(task, task.best)),
    clipped(task.device ?? ""),
  ]);
  const more = job.task_count - rows.length;
  const errors = job.tasks.map((task) => task.error);
  const notes = new Set([more > 0 && `and ${more} more`, note, ...errors]);
  for (const text of [...notes].filter(Boolean)) {
    rows.push([make("td", { colSpan: 5, className: "remark" }, text)]);
  }
  const [first = [], ...rest] = rows;
  return [[...lead, ...first], ...rest.map((row) => [...lead.map(() => ""), ...row])];
}

const isUnhealthy = (worker) =>
    ["unsteady", "set aside"].includes(worker.state) || worker.silent_s >= SILENT_S;

function workerRow(worker) {
  const tint = isUnhealthy(worker) ? "bad" : worker.state === "measuring" ? "good" : "faint";
  return [
    clipped(worker.name),
    span(tint, worker.silent_s >= SILENT_S ? "silent" : worker.state),
    counted(worker.trials),
    worker.pace > 0 ? worker.pace.toFixed(2) : "–",
    `${secondsText(worker.silent_s)} ago`,
    worker.device,
  ];
}

// Unhealthy ones come first, so that they are seen however many there are.
function drawWorkers(workers) {
  const rows = [...workers].sort((a, b) => isUnhealthy(b) - isUnhealthy(a)).slice(0, MOST_WORKERS);
  const headings = ["name", "state", "trials", "pace", "heard", "device"];
  const more = workers.length - rows.length;
  fill("workers",
    rows.length > 0 ? table(headings, rows.map(workerRow)) : span("note", "None has joined."),
    make("p", { className: "note" }, more > 0 ? `And ${counted(more)} more.` : null));
}

function drawFarm(farm) {
  const { jobs, workers } = farm;
  const busy = workers.filter((worker) => worker.state === "measuring").length;
  const waiting = jobs.filter((job) => job.state === "waiting").length;
  const unhealthy = workers.filter(isUnhealthy).length;
  fill("farm-tiles",
    tile("Unfinished jobs", counted(farm.unfinished), `${waiting} waiting`),
    tile("Workers", counted(workers.length), `${busy} measuring, ${unhealthy} unhealthy`),
    tile("Trials a second", trialRate(farm), `${counted(farm.trials)} in all`));
  const headings = "job state owner elapsed kernel shape trials best device".split(" ");
  fill("jobs",
    jobs.length > 0 ? table(headings, jobs.flatMap(jobRows)) : span("note", "There are none."));
  drawWorkers(workers);
}
