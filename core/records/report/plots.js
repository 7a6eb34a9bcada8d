// Draws figures and sessions, for the monitor and for reports alike. It is a plain script, so that
// a report can hold it inline. Text is only ever set as text.

/* exported el, FigureView, SessionView, word */

/** The colours of Okabe and Ito, which colour-deficient readers can tell apart. */
const COLORS = [
  "#d55e00",
  "#009e73",
  "#0072b2",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#1c2127",
  "#6b7480",
];
const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3], [4, 4], [12, 6]];
/** @type {import("chart.js").PointStyle[]} */
const MARKS = ["circle", "triangle", "rect", "crossRot", "rectRot", "star"];

Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.color = "#444c56";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {(Node | string)[]} children
 */
function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** SESSION_STATE_ACTIVE as "active". @param {string} name */
function word(name) {
  return name.split("_").slice(2).join(" ").toLowerCase();
}

/** @param {Series} series @param {Figure} figure @returns {any[]} */
function datasetsOf(series, figure) {
  const color = COLORS[series.color % COLORS.length];
  const at = (/** @type {number[]} */ values) => values.map((y, i) => ({ x: series.x[i], y }));
  const few = series.x.length < 60;
  const main = {
    label: series.label,
    data: at(series.y),
    borderColor: few || !series.points ? color : `${color}a0`,
    backgroundColor: few || !series.points ? color : `${color}50`,
    showLine: !series.points && !series.bars,
    borderWidth: series.points && !few ? 1 : 2,
    borderDash: series.points ? [] : DASHES[series.pattern % DASHES.length],
    pointStyle: series.points ? MARKS[series.pattern % MARKS.length] : "line",
    pointRadius: series.points ? (few ? 4.5 : 2.5) : 0,
    pointHitRadius: 4,
    ...(series.bars ? { type: "bar", pointStyle: "rect", maxBarThickness: 48 } : {}),
  };
  const { lower = [], upper = [] } = series;
  if (lower.length === 0) return [main];
  const helper = { label: "", showLine: true, pointRadius: 0, pointHitRadius: 0, order: 1 };
  if (figure.categories?.length) {
    const data = series.x.flatMap((x, i) => [
      { x, y: lower[i] },
      { x, y: upper[i] },
      { x, y: NaN },
    ]);
    return [main, { ...helper, data, borderColor: color, borderWidth: 2 }];
  }
  const edge = { ...helper, borderWidth: 0, backgroundColor: `${color}33` };
  return [main, { ...edge, data: at(lower) }, { ...edge, data: at(upper), fill: "-1" }];
}

/** @param {Figure} figure @returns {any} */
function optionsOf(figure) {
  const names = figure.categories ?? [];
  const axis = (/** @type {string} */ text) => ({
    title: { display: text !== "", text },
    grid: { color: "#eceef1" },
  });
  const named = {
    min: -0.5,
    max: names.length - 0.5,
    offset: false,
    grid: { display: false },
    afterBuildTicks: (/** @type {any} */ scale) =>
      (scale.ticks = names.map((_, value) => ({ value }))),
    ticks: {
      autoSkip: names.length > 40,
      callback: (/** @type {number} */ i) => names[i].slice(0, 24),
    },
  };
  const round = (/** @type {number} */ y) =>
    /^[125]e/.test(y.toExponential(3).replace(".000", "")) ? +y.toPrecision(1) : null;
  const spectral = figure.xLabel.startsWith("Wavelength") ? { min: 400, max: 700 } : {};
  const least = Math.min(
    ...figure.series.flatMap((series) => [...series.y, ...(series.lower ?? [])]),
  );
  return {
    animation: false,

    maintainAspectRatio: false,
    scales: {
      x: {
        type: "linear",
        ticks: { maxTicksLimit: 9, maxRotation: 0 },
        ...spectral,
        ...axis(figure.xLabel),
        ...(names.length ? named : {}),
      },
      y: {
        beginAtZero: !figure.logY,
        ...axis(figure.yLabel),
        ...(figure.logY
          ? { type: "logarithmic", min: 0.9 * least, ticks: { callback: round } }
          : {}),
      },
    },
    plugins: {
      legend: {
        display: figure.series.filter((series) => series.label).length > 1,
        position: "bottom",
        onClick: null,
        labels: {
          // A line's key is a stroke of its own pattern, so that colour is never the only cue.
          usePointStyle: true,
          pointStyleWidth: figure.series.some((series) => series.points || series.bars)
            ? undefined
            : 30,
          generateLabels: (/** @type {any} */ chart) =>
            chart.data.datasets
              .filter((/** @type {any} */ set) => set.label)
              .map((/** @type {any} */ set) => ({
                text: set.label,
                pointStyle: set.pointStyle,
                strokeStyle: set.borderColor,
                fillStyle: set.backgroundColor,
                lineDash: set.borderDash,
                lineWidth: 2,
                fontColor: "#444c56",
              })),
        },
      },
    },
  };
}

/** A downloaded picture should not be transparent. */
const WHITE_BACKGROUND = {
  id: "white",
  beforeDraw(/** @type {import("chart.js").Chart} */ { ctx, width, height }) {
    ctx.fillStyle = "#fff";
    ctx.fillRect(0, 0, width, height);
  },
};

/** One figure, with its title and a button that downloads it. It is drawn only when it is seen. */
class FigureView {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.canvas = el("canvas", { role: "img" });
    this.title = el("span");
    this.button = el(
      "button",
      { type: "button", className: "small", onclick: () => this.download() },
      "PNG",
    );
    /** @type {import("chart.js").Chart | undefined} */
    this.chart = undefined;
    /** @type {Figure | undefined} */
    this.undrawn = undefined;
    this.visible = false;
    parent.append(
      el(
        "figure",
        {},
        el("figcaption", {}, this.title, this.button),
        el("div", { className: "plot" }, this.canvas),
      ),
    );
    this.observer = new IntersectionObserver(
      (entries) => {
        this.visible = entries[entries.length - 1].isIntersecting;
        if (this.visible) this.draw();
      },
      { rootMargin: "200px" },
    );
    this.observer.observe(this.canvas);
    this.beforePrint = () => {
      this.draw();
      this.chart?.resize();
    };
    addEventListener("beforeprint", this.beforePrint);
  }

  /** @param {Figure} figure */
  show(figure) {
    this.title.textContent = figure.title;
    this.canvas.ariaLabel = `${figure.title}: ${figure.yLabel} against ${figure.xLabel || "name"}`;
    this.button.ariaLabel = `Download "${figure.title}" as PNG`;
    this.undrawn = figure;
    if (this.visible) this.draw();
  }

  draw() {
    const figure = this.undrawn;
    if (!figure) return;
    this.undrawn = undefined;
    const datasets = figure.series.flatMap((series) => datasetsOf(series, figure));
    if (this.chart) {
      // Keeping the same objects lets Chart.js keep its elements.
      this.chart.data.datasets.forEach((set, i) => Object.assign(set, datasets[i]));
      this.chart.update("none");
    } else {
      this.chart = new Chart(this.canvas, {
        type: "scatter",
        data: { datasets },
        options: optionsOf(figure),
        plugins: [WHITE_BACKGROUND],
      });
    }
  }

  download() {
    this.draw();
    const name = (this.title.textContent ?? "")
      .toLowerCase()
      .replace(/\W+/g, "-")
      .replace(/-$/, "");
    el("a", { href: this.canvas.toDataURL(), download: `${name}.png` }).click();
  }

  destroy() {
    this.observer.disconnect();
    removeEventListener("beforeprint", this.beforePrint);
    this.chart?.destroy();
  }
}

/** @param {Estimate} estimate @returns {Figure[]} */
function fundamentalFigures(estimate) {
  const x = estimate.wavelengthsNm;
  const cones = /** @type {const} */ (["l", "m", "s"]);
  /** @param {boolean} difference @returns {Series[]} */
  const bands = (difference) =>
    cones.map((cone, i) => {
      const of = (/** @type {number[]} */ values) =>
        x.map((_, k) => values[k] - (difference ? estimate.standard[cone][k] : 0));
      const { mean, lower, upper } = estimate[cone];
      return {
        label: cone.toUpperCase(),
        x,
        y: of(mean),
        lower: of(lower),
        upper: of(upper),
        color: i,
        pattern: [0, 1, 3][i],
      };
    });
  const standard = cones.map((cone, i) => ({
    label: i ? "" : "standard",
    x,
    y: estimate.standard[cone],
    color: 6,
    pattern: 2,
  }));
  const xLabel = "Wavelength (nm)";
  return [
    {
      title: "Fundamentals, with 90 % bands",
      xLabel,
      yLabel: "Sensitivity (energy, peak 1)",
      series: [...bands(false), ...standard],
    },
    {
      title: `Less the standard of age ${estimate.ageYears}`,
      xLabel,
      yLabel: "Difference in sensitivity",
      series: bands(true),
    },
  ];
}

/** @param {Snapshot} snapshot @returns {Figure[]} */
function parameterFigures({ estimate: { parameters }, lensDraws, maculaDraws }) {
  const places = (/** @type {number} */ shift) => parameters.map((_, i) => i + shift);
  const all = (/** @type {number} */ value) => parameters.map(() => value);
  const scaled = (/** @type {"mean" | "lower" | "upper"} */ key) =>
    parameters.map((p) => p[key] / p.priorSd);
  // The circle that holds 90 % of two standard normals has radius 2.146.
  const circle = Array.from({ length: 61 }, (_, i) => (i * Math.PI) / 30);
  const ring = (/** @type {number} */ k, /** @type {(a: number) => number} */ f) =>
    circle.map((a) => 2.146 * parameters[k].priorSd * f(a));
  return [
    {
      title: "Parameters, with 90 % intervals",
      xLabel: "",
      yLabel: "Deviation (prior SDs)",
      categories: parameters.map((p) => p.name),
      series: [
        {
          label: "prior",
          x: places(-0.14),
          y: all(0),
          lower: all(-1.645),
          upper: all(1.645),
          points: true,
          color: 7,
          pattern: 2,
        },
        {
          label: "posterior",
          x: places(0.14),
          y: scaled("mean"),
          lower: scaled("lower"),
          upper: scaled("upper"),
          points: true,
          color: 2,
          pattern: 0,
        },
      ],
    },
    {
      title: "Lens and macula together",
      xLabel: "Lens density (%)",
      yLabel: "Macular density (%)",
      series: [
        {
          label: "posterior draws",
          x: lensDraws,
          y: maculaDraws,
          points: true,
          color: 2,
          pattern: 0,
        },
        {
          label: "90 % of the prior",
          x: ring(0, Math.cos),
          y: ring(1, Math.sin),
          color: 7,
          pattern: 1,
        },
      ],
    },
  ];
}

/** @param {Snapshot} snapshot @returns {Figure[]} */
function trialFigures(snapshot) {
  const { history, spectrumWavelengthsNm: nm, currentTrial } = snapshot;
  /** @param {string} label @param {(i: number) => boolean} test @param {number} color @param {number} pattern */
  const answers = (label, test, color, pattern) => ({
    label,
    x: history.numbers.filter((_, i) => test(i)),
    y: history.weights.filter((_, i) => test(i)),
    points: true,
    color,
    pattern,
  });
  return [
    {
      title: "Uncertainty",
      xLabel: "Trial",
      yLabel: "RMS uncertainty",
      series: [
        {
          label: "uncertainty",
          x: [0, ...history.numbers],
          y: [history.priorRmsUncertainty, ...history.rmsUncertainty],
          color: 2,
          pattern: 0,
        },
      ],
    },
    {
      title: "Weights and answers",
      xLabel: "Trial",
      yLabel: "Weight",
      series: [
        answers("right", (i) => history.correct[i] && !history.voided[i], 2, 0),
        answers("wrong", (i) => !history.correct[i] && !history.voided[i], 0, 1),
        answers("voided", (i) => history.voided[i], 7, 3),
      ],
    },
    {
      title: currentTrial
        ? `The lights of trial ${currentTrial.number}`
        : "The lights: no trial yet",
      xLabel: "Wavelength (nm)",
      yLabel: "Power",
      series: [
        { label: "reference", x: nm, y: snapshot.referenceSpectrum, color: 2, pattern: 0 },
        { label: "comparison", x: nm, y: snapshot.comparisonSpectrum, color: 0, pattern: 1 },
        { label: "background", x: nm, y: snapshot.backgroundSpectrum, color: 7, pattern: 2 },
      ],
    },
    {
      title: "Positions chosen",
      xLabel: "Position",
      yLabel: "Answers",
      categories: ["1", "2", "3"],
      series: [
        {
          label: "answers",
          x: [0, 1, 2],
          y: snapshot.positionCounts,
          bars: true,
          color: 2,
          pattern: 0,
        },
      ],
    },
  ];
}

/** A session's figures, numbers, warnings and notes. */
class SessionView {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.facts = el("dl", { className: "facts" });
    this.warnings = el("div", { role: "status" });
    this.rows = el("tbody");
    this.notes = el("div", { className: "notes" });
    const grid = el("div", { className: "figures" });
    const headings = ["Parameter", "Estimate", "90 % interval", "Prior SD"].map((text) =>
      el("th", { scope: "col" }, text),
    );
    const table = el(
      "table",
      { className: "numbers" },
      el("thead", {}, el("tr", {}, ...headings)),
      this.rows,
    );
    parent.append(
      this.facts,
      this.warnings,
      grid,
      this.notes,
    );
    this.figures = Array.from({ length: 8 }, () => new FigureView(grid));
    grid.append(table);
  }

  /** @param {Snapshot} snapshot */
  show(snapshot) {
    const { session, estimate } = snapshot;
    const facts = {
      State: word(session.state),
      Trials: `${session.trialsCompleted} of ${session.trialCount}`,
      Uncertainty: session.rmsUncertainty.toFixed(3),
      "Catch trials right": `${snapshot.catchCorrect} of ${snapshot.catchCount}`,
      "Validation right": `${snapshot.validationCorrect} of ${snapshot.validationCount} (${snapshot.validationExpected.toFixed(1)} expected)`,
      "Age and field": `${estimate.ageYears} years, ${estimate.fieldSizeDeg}°`,
    };
    this.facts.replaceChildren(
      ...Object.entries(facts).map(([name, value]) =>
        el("div", {}, el("dt", {}, name), el("dd", {}, value)),
      ),
    );
    const warnings = session.warnings.map(({ code, message }) =>
      el("p", { className: "warning" }, el("strong", {}, code), ` ${message}`),
    );
    // A screen reader would read them out again on every change.
    if (warnings.map((p) => p.textContent).join("") !== this.warnings.textContent)
      this.warnings.replaceChildren(...warnings);
    this.rows.replaceChildren(
      ...estimate.parameters.map((p) => {
        const cells = [
          p.mean.toFixed(1),
          `${p.lower.toFixed(1)} to ${p.upper.toFixed(1)}`,
          p.priorSd.toFixed(1),
        ];
        return el(
          "tr",
          {},
          el("th", { scope: "row" }, `${p.name} (${p.unit})`),
          ...cells.map((text) => el("td", {}, text)),
        );
      }),
    );
    const notes = snapshot.notes.map((note) =>
      el(
        "p",
        {},
        el("small", {}, `Trial ${note.trialNumber}, ${new Date(note.createTime).toLocaleString()}`),
        note.text,
      ),
    );
    this.notes.replaceChildren(
      el("h3", {}, "Notes"),
      ...(notes.length ? notes : [el("p", { className: "quiet" }, "None.")]),
    );
    [
      ...fundamentalFigures(estimate),
      ...parameterFigures(snapshot),
      ...trialFigures(snapshot),
    ].forEach((figure, i) => this.figures[i].show(figure));
  }

  destroy() {
    for (const figure of this.figures) figure.destroy();
  }
}
