"use strict";
const { runs, table, caveat } = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const several = runs.length > 1;

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c8c"];

const plain = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const millis = (value) => (value >= 1000 ? plain(value / 1000) + " s" : plain(value) + " ms");
const percent = (value) => plain(value * 100) + "%";
const scaled = (unit) => (value) => {
  const step = value < 1 ? 0 : Math.min(4, Math.floor(Math.log10(value) / 3));
  return plain(value / 1000 ** step) + " " + ["", "k", "M", "G", "T"][step] + unit;
};

/** Text only ever enters the page here and through uPlot's labels, both as textContent. */
function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text ?? "";
  element.className = className ?? "";
  return element;
}

function figures(parent, rows, textColumn) {
  const element = add(add(parent, "div", "", "card"), "table", "", "figures");
  rows.forEach((cells, index) => {
    const row = element.insertRow();
    cells.forEach((cell, column) => add(row, index === 0 ? "th" : "td", cell, column === textColumn ? "text" : ""));
  });
}

const TIME = { label: "Second", format: plain };
const NINES = {
  label: "Percentile",
  format: (nines) => +(100 - 100 / 10 ** nines).toFixed(Math.max(0, Math.ceil(nines) - 1)) + "%",
  incrs: [1],
};

/** Powers of ten, with their twos and fives if there are few. */
function logSplits(_, axis, min, max) {
  const splits = [];
  for (let power = 10 ** Math.floor(Math.log10(min)); power <= max * 1.01; power *= 10) {
    splits.push(...(max / min > 200 ? [1] : [1, 2, 5]).map((step) => step * power));
  }
  return splits.filter((split) => split >= min * 0.99 && split <= max * 1.01);
}

/** A line is a label and a function from a run to its [x, y] points. With several runs, each line gets a chart. */
function chart(parent, title, format, lines, { x = TIME, log = false } = {}) {
  if (several && Object.keys(lines).length > 1) {
    Object.entries(lines).forEach(([label, line]) => chart(parent, title + ": " + label, format, { line }, { x, log }));
    return;
  }
  const series = runs
    .flatMap((run, r) =>
      Object.entries(lines).map(([label, pointsOf], l) => ({
        label: several ? run.name : label,
        stroke: COLOURS[(several ? r : l) % COLOURS.length],
        width: 2,
        value: (_, value) => (value == null ? "" : format(value)),
        pairs: pointsOf(run).map(([at, value]) => [at, value == null || (log && value <= 0) ? null : value]),
      })),
    )
    .filter(({ pairs }) => pairs.some(([, value]) => value != null));
  if (series.length === 0) {
    return;
  }
  const card = add(parent, "div", "", "card chart");
  add(card, "h3", title);
  const frame = add(card, "div");
  const size = () => ({ width: frame.clientWidth, height: 240 });
  const ticks = (show) => (_, values) => values.map((value) => (value == null ? "" : show(value)));
  const plot = new uPlot(
    {
      ...size(),
      scales: {
        x: { time: false, range: (_, min, max) => (max > min ? [min, max] : [0, max + 1]) },
        y: log ? { distr: 3 } : { range: (_, min, max) => [0, max * 1.1 || 1] },
      },
      axes: [
        { values: ticks(x.format), ...(x.incrs && { incrs: x.incrs, space: 20 }) },
        { values: ticks(format), size: 84, ...(log && { splits: logSplits, filter: (_, splits) => splits }) },
      ],
      series: [{ label: x.label, value: (_, value) => (value == null ? "" : x.format(value)) }, ...series],
    },
    uPlot.join(series.map(({ pairs }) => [pairs.map(([at]) => at), pairs.map(([, value]) => value)])),
    frame,
  );
  new ResizeObserver(() => plot.setSize(size())).observe(frame);
}

/** Runs line up on tenths of a second, whatever their timers did. */
const tenth = (second) => Math.round(second * 10) / 10;
const eachSecond = (figure) => (run) => run.seconds.map((second) => [tenth(second.end), figure(second, run)]);
const latency = (name) => eachSecond(({ latencyMillis }) => (latencyMillis.count > 0 ? latencyMillis[name] : null));
const gauge = (name) => (run) => run.samples.map(({ second, gauges }) => [tenth(second), gauges[name]]);

function section(title) {
  add(main, "h2", title);
  return add(main, "div", "", "charts");
}

function heading() {
  document.title = several ? runs.map(({ name }) => name).join(" and ") : runs[0].url;
  add(main, "h1", several ? "Comparison of " + runs.length + " runs" : runs[0].url);
  runs.forEach((run, r) => {
    const card = add(main, "div", "", "card verdict");
    const { search } = run;
    const verdict = search?.limit ?? run.verdict;
    card.style.borderLeftColor = COLOURS[r % COLOURS.length];
    if (search) {
      add(card, "p", run.finding);
    }
    add(card, "strong", (several ? run.name + ": " : "") + verdict.sentence);
    add(card, "p", verdict.evidence);
    add(card, "p", "Try: " + verdict.advice);
    run.missed.forEach((missed) => add(card, "p", "Failed: " + missed + ".", "failed"));
    run.warnings.forEach((warning) => add(card, "p", warning, "note"));
  });
  figures(main, table);
  add(main, "p", caveat, "note");
}

function latencies() {
  const charts = section("Latency, from each request's scheduled time");
  const seconds = { p99: latency("p99"), maximum: latency("max"), minimum: latency("min") };
  chart(charts, "Each second", millis, seconds, { log: true });
  const curve = (run) => run.percentiles.map((point) => [+Math.log10(100 / (100 - point.percent)).toFixed(2), point.millis]);
  chart(charts, "By percentile", millis, { latency: curve }, { x: NINES, log: true });
  const integral = (run) => {
    let sum = 0;
    return run.seconds.map((second) => [tenth(second.end), (sum += second.latencyMillis.p99)]);
  };
  chart(charts, "P99 integral: the sum of each second's p99", millis, { integral });
  chart(charts, "Inside the server", millis, { p99: gauge("serverP99Millis"), p50: gauge("serverP50Millis") }, { log: true });
}

function requests() {
  const charts = section("Requests");
  chart(charts, "A second", plain, {
    ok: eachSecond((second) => second.ok / second.length),
    failed: eachSecond((second, run) => (run.failed > 0 ? second.failed / second.length : null)),
    offered: eachSecond((second, { pace }) => (second.end < pace.durationSeconds + 0.6 && pace.rate) || null),
  });
  const statuses = [...new Set(runs.flatMap((run) => Object.keys(run.statuses)))].sort();
  const ofStatus = (status) =>
    eachSecond((second, run) => (status in run.statuses ? (second.statuses[status] ?? 0) / second.length : null));
  chart(charts, "Replies a second, by status", plain, Object.fromEntries(statuses.map((status) => [status, ofStatus(status)])));
}

function resources() {
  const charts = section("Resources");
  const gauges = (title, format, names) =>
    chart(charts, title, format, Object.fromEntries(Object.entries(names).map(([label, name]) => [label, gauge(name)])));
  gauges("CPU, in cores", plain, {
    server: "serverCores",
    generator: "generatorCores",
    "server's collector": "serverGcCores",
    "server's JIT": "serverJitCores",
    "server's quota": "serverQuotaCores",
  });
  gauges("Periods of the CPU quota in which the server was stopped", percent, { throttled: "serverThrottled" });
  gauges("The generator's machine", percent, { CPU: "hostCpu", memory: "hostMemory", disk: "hostDisk" });
  gauges("The server's machine", percent, { CPU: "serverHostCpu", memory: "serverHostMemory", disk: "serverHostDisk" });
  chart(charts, "Network", scaled("bit/s"), {
    "this run": eachSecond((second) => (8 * second.wireBytes) / second.length),
    "generator's interface": gauge("hostNetworkBits"),
    "server's interface": gauge("serverHostNetworkBits"),
  });
  gauges("The server's memory", scaled("B"), { resident: "serverResidentBytes", heap: "serverHeapBytes" });
  gauges("Paused for garbage collection", percent, { paused: "serverGcPaused" });
  gauges("Workers", plain, { busy: "workersBusy", queued: "workersQueued" });
}

function details(run) {
  const of = several ? " of " + run.name : "";
  if (run.profile) {
    add(main, "h2", "CPU by layer" + of);
    const layers = run.profile.layers.map(({ layer, share, hottest }) => [layer, percent(share), hottest]);
    figures(main, [["Layer", "Share of Java code", "Most seen"], ...layers], 2);
  }
  if (run.search) {
    add(main, "h2", "Trials" + of);
    const trials = run.search.trials.map(({ rate, achievedRate, p99Millis, missed }) => [
      plain(rate) + "/s",
      plain(achievedRate) + "/s",
      millis(p99Millis),
      missed.join("; ") || "passed",
    ]);
    figures(main, [["Offered", "Achieved", "p99", "Result"], ...trials], 3);
  }
  add(main, "h2", "Summary" + of);
  add(add(main, "div", "", "card"), "pre", "Started " + run.startedAt + "\n" + run.summary);
}

heading();
latencies();
requests();
resources();
runs.forEach(details);
