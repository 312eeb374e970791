import { mountRetake } from "../retake-host.js";

const container = /** @type {HTMLElement} */ (document.getElementById("retake"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const expireButton = /** @type {HTMLButtonElement} */ (document.getElementById("expire"));
const themeSelect = /** @type {HTMLSelectElement} */ (document.getElementById("theme"));

// One server under its two loopback names gives two real origins.
const retakeUrl = new URL("/", location.href);
retakeUrl.hostname = location.hostname === "localhost" ? "127.0.0.1" : "localhost";

let token = "";
let tokensIssued = 0;

const retake = mountRetake({
  container,
  url: retakeUrl,
  workspace: "demo",
  route: currentRoute(),
  linkTemplate: `${location.origin}${location.pathname}#{route}`,
  history: "host",
  // A real console would return its user's session token here.
  getToken() {
    token = `demo-session-${crypto.randomUUID()}`;
    tokensIssued += 1;
    status.textContent = `Gave Retake token ${tokensIssued}.`;
    return token;
  },
  onRoute: showInAddress,
});

function currentRoute() {
  return location.hash.slice(1) || "/demo/agents";
}

/**
 * @param {string} route
 * @param {"push" | "replace"} step
 */
function showInAddress(route, step) {
  if (step === "push" && route !== currentRoute()) history.pushState(null, "", `#${route}`);
  else history.replaceState(null, "", `#${route}`);
  markCurrentLink();
}

function markCurrentLink() {
  const [path] = currentRoute().split("?");
  for (const link of document.querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${path}` ? "page" : null;
  }
}

function applyTheme() {
  const theme = /** @type {import("../retake-host.js").Theme} */ (themeSelect.value);
  document.documentElement.dataset.theme = theme;
  retake.setTheme(theme);
}

async function expireToken() {
  const number = tokensIssued;
  const response = await fetch("/_demo/expire-token", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ token }),
  }).catch(() => undefined);
  if (number !== tokensIssued) return;
  status.textContent = response?.ok
    ? `Token ${number} has expired. Retake asks for another on its next request.`
    : "The demo server did not answer.";
}

for (const link of document.querySelectorAll("a")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    showInAddress(link.hash.slice(1), "push");
    retake.navigate(link.hash.slice(1));
  });
}
window.addEventListener("hashchange", () => retake.navigate(currentRoute(), "traverse"));
themeSelect.addEventListener("change", applyTheme);
expireButton.addEventListener("click", expireToken);
applyTheme();
markCurrentLink();
