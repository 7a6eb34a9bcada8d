// Shows the page that the address's fragment names: a session, or else the overview.

/* global el */
import { ApiError, call, setToken } from "./api.js";
import { ask, explain, field } from "./forms.js";
import { showOverview } from "./overview.js";
import { showSession } from "./session.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let page = new AbortController();

function askForToken() {
  ask(
    "This server needs a token",
    "Sign in",
    [field("Token", { name: "token", type: "password", autocomplete: "off" })],
    async (values) => {
      setToken(String(values.get("token")).trim());
      await call("GetServerInfo", {});
      route();
    },
  );
}

async function route() {
  page.abort();
  page = new AbortController();
  const { signal } = page;
  const name = location.hash.slice(1);
  try {
    const { role } = await call("GetServerInfo", {});
    if (signal.aborted) return;
    const shown = name ? showSession(main, name, role, signal) : showOverview(main, role, signal);
    main.querySelector("h1")?.focus();
    await shown;
  } catch (error) {
    if (signal.aborted) return;
    const refused = error instanceof ApiError && error.code !== "unavailable";
    main.replaceChildren(
      el("p", { className: "warning", role: "alert" }, explain(error)),
      el("a", { href: "#" }, "All studies"),
    );
    if (!refused) setTimeout(() => signal.aborted || route(), 1000);
    if (refused && ["unauthenticated", "permission_denied"].includes(error.code)) {
      main.append(" ", el("button", { type: "button", onclick: askForToken }, "Enter a token"));
      if (error.code === "unauthenticated") askForToken();
    }
  }
}

addEventListener("hashchange", route);
route();
