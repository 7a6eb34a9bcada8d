// Every study, with its sessions.

/* global el, word */
import { call, downloadExport, watch } from "./api.js";
import { action, ask, field } from "./forms.js";

const ROWS_AT_FIRST = 25;
const COLUMNS = ["Participant", "State", "Progress", "Last answer", "Uncertainty", "Warnings"];

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  if (file.size > 16 << 20) throw new Error(`${file.name} is larger than the limit of 16 MB.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function askForStudy() {
  const protocols = [
    el("option", { value: "PROTOCOL_OPTIMAL" }, "Optimal"),
    el("option", { value: "PROTOCOL_STAIRCASE" }, "The paper's staircase"),
  ];
  const fields = [
    field("Title", { name: "title", maxLength: 100 }),
    field("Calibration file: primaries as a table, .mat or JSON", { name: "file", type: "file" }),
    field("Field size (degrees)", {
      name: "field",
      type: "number",
      min: "1",
      max: "10",
      step: "any",
    }),
    field("Trials", { name: "trials", type: "number", min: "1", max: "10000", value: "200" }),
    field("Practice trials", {
      name: "practice",
      type: "number",
      min: "0",
      max: "1000",
      value: "0",
    }),
    el("label", {}, "Protocol", el("select", { name: "protocol" }, ...protocols)),
  ];
  ask("New study", "Create study", fields, async (values, requestId) => {
    const file = /** @type {File} */ (values.get("file"));
    const { display } = await call("ReadDisplay", {
      filename: file.name,
      content: await base64Of(file),
    });
    const number = (/** @type {string} */ name) => Number(values.get(name));
    const study = {
      title: values.get("title"),
      display,
      fieldSizeDeg: number("field"),
      trialCount: number("trials"),
      practiceCount: number("practice"),
      protocol: values.get("protocol"),
    };
    await call("CreateStudy", { study, requestId });
  });
}

/** @param {Study} study */
function askForSession(study) {
  const fields = [
    field("Participant's code", { name: "participant", maxLength: 100, autocomplete: "off" }),
    field("Age (years)", { name: "age", type: "number", min: "20", max: "80", step: "any" }),
  ];
  ask("New session", "Start session", fields, async (values, requestId) => {
    const session = { participant: values.get("participant"), ageYears: Number(values.get("age")) };
    location.hash = (await call("CreateSession", { study: study.name, session, requestId })).name;
  });
}

/** @param {string | undefined} time */
function timeSince(time) {
  if (!time) return "none yet";
  const seconds = Math.max(0, (Date.now() - Date.parse(time)) / 1000);
  const units = /** @type {const} */ ([
    ["d", 86400],
    ["h", 3600],
    ["min", 60],
    ["s", 1],
  ]);
  const [unit, size] = units.find(([, length]) => seconds >= length) ?? units[3];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

/** One session's row. Its cells are kept, so that an update does not take the keyboard's focus. */
class Row {
  /** @param {Session} session */
  constructor(session) {
    this.cells = COLUMNS.slice(1).map(() => el("td"));
    /** @type {Session | undefined} */
    this.shown = undefined;
    this.cells[2].title = COLUMNS[3];
    this.cells[3].title = COLUMNS[4];
    const link = el("a", { href: `#${session.name}` }, session.participant);
    this.element = el("tr", {}, el("th", { scope: "row" }, link), ...this.cells);
  }

  /** @param {Session} session */
  show(session) {
    const [state, progress, last, uncertainty, warnings] = this.cells;
    last.textContent = timeSince(session.lastAnswerTime);
    if (this.shown === session) return;
    this.shown = session;
    state.textContent = state.className = word(session.state);
    const bar = el("progress", {
      max: session.trialCount,
      value: session.trialsCompleted,
      ariaHidden: "true",
    });
    progress.replaceChildren(bar, `${session.trialsCompleted} of ${session.trialCount}`);
    uncertainty.textContent = session.rmsUncertainty.toFixed(3);
    warnings.replaceChildren(
      ...session.warnings.map(({ code, message }) => el("div", { title: message }, `⚠ ${code}`)),
    );
  }
}

/** One study's heading and table. Sessions under way come first, and then the newest. */
class StudySection {
  /** @param {Study} study @param {string} role @param {HTMLElement} problem */
  constructor(study, role, problem) {
    /** @type {Map<string, Session>} */
    this.sessions = new Map();
    /** @type {Map<string, Row>} */
    this.rows = new Map();
    this.limit = ROWS_AT_FIRST;
    this.filter = "";
    this.body = el("tbody");
    this.table = el(
      "table",
      { className: "sessions" },
      el("thead", {}, el("tr", {}, ...COLUMNS.map((text) => el("th", { scope: "col" }, text)))),
      this.body,
    );
    this.empty = el("p", { className: "quiet" }, "No sessions.");
    this.more = action("", problem, () => {
      this.limit *= 5;
      this.render();
    });
    this.more.className = "more";
    const protocol = study.protocol.replace("PROTOCOL_", "").toLowerCase();
    const about = `${study.name} · ${study.display.channels.length} channels · ${study.fieldSizeDeg}° · ${protocol} · ${study.trialCount} trials`;
    const actions = el(
      "div",
      { className: "actions" },
      action("Download export", problem, () => downloadExport(study.name)),
    );
    if (role === "admin")
      actions.prepend(action("New session", problem, () => askForSession(study)));
    const heading = el(
      "div",
      {},
      el("h2", {}, study.title || study.name),
      el("p", { className: "quiet" }, about),
    );
    this.element = el(
      "section",
      {},
      el("div", { className: "bar" }, heading, actions),
      this.table,
      this.empty,
      this.more,
    );
  }

  render() {
    const over = (/** @type {Session} */ session) =>
      Number(session.state === "SESSION_STATE_FINISHED");
    const all = [...this.sessions.values()].filter((session) =>
      session.participant.toLowerCase().includes(this.filter),
    );
    all.sort((a, b) => over(a) - over(b) || (a.createTime < b.createTime ? 1 : -1));
    const shown = all.slice(0, this.limit);
    this.rows = new Map(
      shown.map((session) => [session.name, this.rows.get(session.name) ?? new Row(session)]),
    );
    [...this.rows.values()].forEach((row, i) => {
      row.show(shown[i]);
      if (this.body.children[i] !== row.element)
        this.body.insertBefore(row.element, this.body.children[i] ?? null);
    });
    while (this.body.children.length > shown.length) this.body.lastChild?.remove();
    this.table.hidden = all.length === 0;
    this.empty.hidden = all.length > 0;
    this.more.hidden = all.length === shown.length;
    this.more.textContent = `Show more (${shown.length} of ${all.length} shown)`;
  }
}

/** @param {HTMLElement} main @param {string} role @param {AbortSignal} signal */
export function showOverview(main, role, signal) {
  /** @type {Map<string, StudySection>} */
  const sections = new Map();
  const problem = el("p", { className: "warning", role: "alert" });
  const list = el("div");
  const none = el(
    "p",
    { className: "quiet", hidden: true },
    "There are no studies yet. A study holds a display's calibration and the settings of its sessions.",
  );
  const search = el("input", {
    type: "search",
    placeholder: "Find a participant",
    ariaLabel: "Find a participant",
  });
  const render = () => {
    for (const section of sections.values()) {
      section.filter = search.value.toLowerCase();
      section.render();
    }
  };
  search.oninput = render;
  const actions = el("div", { className: "actions" }, search);
  if (role === "admin")
    actions.append(
      el("button", { type: "button", className: "primary", onclick: askForStudy }, "New study"),
    );
  main.replaceChildren(
    el("div", { className: "bar" }, el("h1", { tabIndex: -1 }, "Studies"), actions),
    problem,
    none,
    list,
  );
  document.title = "Conescope";
  const clock = setInterval(render, 1000);
  signal.addEventListener("abort", () => clearInterval(clock));

  const sectionOf = (/** @type {string} */ name) => sections.get(name.split("/", 2).join("/"));
  const remove = (/** @type {string} */ name) => {
    sections.get(name)?.element.remove();
    sections.delete(name);
  };
  return watch("WatchSessions", {}, signal, (/** @type {SessionChanges} */ changes, first) => {
    if (first) [...sections.keys()].forEach(remove);
    changes.deletedStudies.forEach(remove);
    for (const study of changes.studies) {
      remove(study.name);
      const section = new StudySection(study, role, problem);
      sections.set(study.name, section);
      list[first ? "append" : "prepend"](section.element);
    }
    for (const name of changes.deletedSessions) sectionOf(name)?.sessions.delete(name);
    for (const session of changes.sessions)
      sectionOf(session.name)?.sessions.set(session.name, session);
    none.hidden = sections.size > 0;
    render();
  });
}
