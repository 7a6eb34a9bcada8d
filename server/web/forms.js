// Dialogs and buttons that act on the server.

/* global el */

/** @param {unknown} error */
export function explain(error) {
  return error instanceof TypeError
    ? "The server cannot be reached."
    : /** @type {Error} */ (error).message;
}

/** @param {string} label @param {object} properties Those of the input. */
export function field(label, properties) {
  return el("label", {}, label, el("input", { required: true, ...properties }));
}

/**
 * Shows a form until `submit` succeeds or it is cancelled. What was typed survives an error.
 * `requestId` is the same for as long as the form is, so a second try makes nothing twice.
 * @param {string} title @param {string} verb @param {HTMLElement[]} fields
 * @param {(values: FormData, requestId: string) => Promise<unknown>} submit
 */
export function ask(title, verb, fields, submit) {
  const problem = el("p", { className: "warning", role: "alert" });
  const confirm = el("button", { className: "primary" }, verb);
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = el(
    "form",
    {},
    el("h2", {}, title),
    ...fields,
    problem,
    el("div", { className: "actions" }, cancel, confirm),
  );
  const dialog = el("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, form);
  const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  let requestId = newId();
  form.oninput = () => (requestId = newId());
  form.onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(new FormData(form), requestId);
      dialog.close();
    } catch (error) {
      problem.textContent = explain(error);
    }
    confirm.disabled = false;
  };
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * A button whose failure is shown in `problem`.
 * @param {string} label @param {HTMLElement} problem @param {() => unknown} act
 */
export function action(label, problem, act) {
  const onclick = async () => {
    problem.textContent = "";
    try {
      await act();
    } catch (error) {
      problem.textContent = explain(error);
    }
  };
  return el("button", { type: "button", onclick }, label);
}
