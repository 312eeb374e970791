// Puts Retake in an iframe and speaks its message protocol. It has no dependencies: copy it, with retake-host.d.ts.

/** @typedef {import("./retake-host.js").RetakeOptions} RetakeOptions */
/** @typedef {import("./retake-host.js").RetakeHandle} RetakeHandle */
/** @typedef {import("./retake-host.js").TokenReason} TokenReason */

/**
 * @param {RetakeOptions} options
 * @returns {RetakeHandle}
 */
export function mountRetake(options) {
  const { container, url, workspace, getToken, linkTemplate, history, onRoute, onError = reportError } = options;
  let { route, theme } = options;
  const address = new URL(url, document.baseURI);
  if (address.protocol !== "https:" && address.protocol !== "http:") {
    throw new TypeError(`Retake's url must be an http or https address, not ${address.protocol}`);
  }
  if (linkTemplate !== undefined && !/^https?:\/\/[^\s<>]*\{(route|encodedRoute)\}[^\s<>]*$/.test(linkTemplate)) {
    throw new TypeError("Retake's linkTemplate must be an http or https address with {route} or {encodedRoute} in it");
  }
  if (route !== undefined) address.hash = route;

  const frame = document.createElement("iframe");
  frame.title = "Retake";
  frame.allow = "clipboard-write";
  frame.src = address.href;
  // Set through the style object, which a strict content security policy allows.
  Object.assign(frame.style, { display: "block", width: "100%", height: "100%", border: "0" });

  // `route` and `theme` always hold the latest values. That keeps calls made before the frame is ready, and restores
  // a frame that has reloaded.
  let isReady = false;
  let isSignedIn = false;
  let latestTokenRequest = 0;

  /** @param {{ type: string, [key: string]: string | undefined }} message */
  function post(message) {
    frame.contentWindow?.postMessage(message, address.origin);
  }

  function sendTheme() {
    if (isReady && theme !== undefined) post({ type: "retake:theme", theme });
  }

  /** @param {"traverse"} [step] */
  function sendRoute(step) {
    if (isSignedIn && route !== undefined) post({ type: "retake:navigate", route, step });
  }

  /** @param {TokenReason} reason */
  async function sendToken(reason) {
    const request = ++latestTokenRequest;
    try {
      const token = await getToken(reason);
      if (request !== latestTokenRequest) return;
      if (typeof token !== "string" || token.trim() === "") throw new TypeError("getToken gave no token for Retake");
      post({ type: "retake:auth", workspace, token, linkTemplate, history });
      if (!isSignedIn) {
        isSignedIn = true;
        sendRoute();
      }
    } catch (error) {
      if (request !== latestTokenRequest) return;
      post({ type: "retake:auth-failed" });
      onError(error);
    }
  }

  /** @param {MessageEvent} event */
  function receive({ source, origin, data }) {
    if (source === null || source !== frame.contentWindow || origin !== address.origin) return;
    if (data?.type === "retake:ready") {
      isReady = true;
      isSignedIn = false;
      sendTheme();
      void sendToken("ready");
    } else if (data?.type === "retake:auth-expired") {
      void sendToken("expired");
    } else if (data?.type === "retake:route" && typeof data.route === "string" && isSignedIn) {
      // Before sign-in, a route is only where the frame happened to start, and must not replace a held one.
      route = data.route;
      onRoute?.(data.route, data.step === "push" ? "push" : "replace");
    }
  }

  window.addEventListener("message", receive);
  container.append(frame);

  return {
    navigate(nextRoute, step) {
      route = nextRoute;
      sendRoute(step);
    },
    setTheme(nextTheme) {
      theme = nextTheme;
      sendTheme();
    },
    destroy() {
      // Drops a token that is still on its way.
      latestTokenRequest += 1;
      window.removeEventListener("message", receive);
      frame.remove();
    },
  };
}
