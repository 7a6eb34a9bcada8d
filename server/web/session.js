// One session, live.

/* global el, SessionView */
import { call, downloadExport, watch } from "./api.js";
import { action, ask, field } from "./forms.js";

/** @param {HTMLElement} main @param {string} name @param {string} role @param {AbortSignal} signal */
export function showSession(main, name, role, signal) {
  const problem = el("p", { className: "warning", role: "alert" });
  const title = el("h1", { tabIndex: -1 }, "Session");
  const hint = el(
    "p",
    { className: "quiet", hidden: true },
    "Waiting for the booth. There, run: ",
    el("code", {}, `conescope-display --device window --session ${name}`),
  );
  let paused = false;
  const pause = action("Pause", problem, () =>
    call(paused ? "ResumeSession" : "PauseSession", { name }),
  );
  const finish = action("Finish", problem, () =>
    ask(
      "Finish this session?",
      "Finish session",
      [el("p", {}, "It keeps its answers, and takes no more.")],
      () => call("FinishSession", { name }),
    ),
  );
  const note = action("Add note", problem, () =>
    ask(
      "Add a note",
      "Save note",
      [field("Note", { name: "text", maxLength: 500, autocomplete: "off" })],
      async (values, requestId) => {
        await call("AddNote", { session: name, text: values.get("text"), requestId });
        // The stream of a finished session has ended.
        show(await call("GetSnapshot", { session: name }));
      },
    ),
  );
  const download = action("Download export", problem, () => downloadExport(name));
  const actions = el(
    "div",
    { className: "actions" },
    ...(role === "admin" ? [pause, finish, note] : []),
    download,
  );
  const heading = el(
    "div",
    {},
    title,
    el("p", { className: "quiet" }, el("a", { href: "#" }, "All studies"), ` · ${name}`),
  );
  const content = el("div", { hidden: true });
  main.replaceChildren(el("div", { className: "bar" }, heading, actions), problem, hint, content);
  const view = new SessionView(content);
  signal.addEventListener("abort", () => view.destroy());

  /** @type {Snapshot | undefined} */
  let waiting;
  /** If drawing falls behind, only the latest is drawn. @param {Snapshot} snapshot */
  function show(snapshot) {
    if (!waiting) setTimeout(draw);
    waiting = snapshot;
  }
  function draw() {
    const snapshot = /** @type {Snapshot} */ (waiting);
    waiting = undefined;
    if (signal.aborted) return;
    const { participant, state } = snapshot.session;
    title.textContent = participant;
    document.title = `${participant} · Conescope`;
    paused = state === "SESSION_STATE_PAUSED";
    pause.textContent = paused ? "Resume" : "Pause";
    pause.hidden = finish.hidden = state === "SESSION_STATE_FINISHED";
    hint.hidden = pause.hidden || Boolean(snapshot.currentTrial);
    content.hidden = false;
    view.show(snapshot);
  }
  return watch("WatchSession", { session: name }, signal, show);
}
