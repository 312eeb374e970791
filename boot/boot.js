// Starts the app, and speaks for it when it cannot: before the wasm runs, and after a panic.

let failed = false;

/**
 * @param {string} tag
 * @param {string} text
 */
function element(tag, text) {
  const node = document.createElement(tag);
  node.textContent = text;
  return node;
}

/**
 * Replaces the page, because nothing on it works any more.
 * @param {string} title
 * @param {string} cause
 * @param {string} advice
 */
function showFailure(title, cause, advice) {
  // A panic is followed by a trap that says less, so the first failure stays.
  if (failed) return;
  failed = true;

  const reload = element("button", "Reload");
  reload.className = "button primary";
  reload.addEventListener("click", () => location.reload());

  const alert = document.createElement("div");
  alert.className = "boot";
  alert.setAttribute("role", "alert");
  alert.append(element("h1", title), element("p", cause), element("p", advice), reload);
  document.body.replaceChildren(alert);
}

/** @param {string} id A preload link written by Trunk.toml, which holds the address of one of the build's files. */
function preloaded(id) {
  return /** @type {HTMLLinkElement} */ (document.getElementById(id)).href;
}

/** @param {string} url */
async function download(url) {
  const response = await fetch(url).catch(() => {
    throw new Error(`${url} could not be fetched.`);
  });
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${url}.`);
  return response;
}

/** The page cannot say this itself: it would go on saying it if this script never came. */
function showLoading() {
  const status = element("p", "Loading…");
  status.setAttribute("role", "status");
  document.getElementById("boot-stalled")?.replaceWith(status);
}

async function start() {
  showLoading();
  if (typeof WebAssembly !== "object") {
    throw new Error("WebAssembly is turned off in this browser.");
  }
  const [{ default: init }, wasm] = await Promise.all([
    import(preloaded("app-script")),
    download(preloaded("app-wasm")),
  ]);
  await init({ module_or_path: wasm });
}

window.addEventListener("retake:panic", (event) => {
  showFailure(
    "Retake stopped on an internal error",
    String(/** @type {CustomEvent} */ (event).detail),
    "An open fork is kept, and comes back when you reload.",
  );
});

start().catch((error) => {
  showFailure(
    "Retake could not load",
    error instanceof Error ? error.message : String(error),
    "Check your connection and reload. If it happens again, tell whoever hosts this page.",
  );
});
