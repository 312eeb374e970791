export type Theme = "light" | "dark" | "system";

/** `ready`: the frame has loaded or reloaded. `expired`: the API refused the last token, so a cached one will not do. */
export type TokenReason = "ready" | "expired";

export interface RetakeOptions {
  /** The iframe fills this element, so give it a height. */
  container: Element;
  /** Where Retake is served. Its `config.json` must list this page's origin in `embedOrigins`. */
  url: string | URL;
  /** The workspace's slug. */
  workspace: string;
  /** Gives a bearer token for the Fruxon API. It is posted only to the origin of `url`. */
  getToken: (reason: TokenReason) => string | Promise<string>;
  /** The first route: the text after `#`, such as `/acme/agents`. */
  route?: string;
  theme?: Theme;
  /**
   * The address of this page, for Copy link and reports: `https://console.example/ops#{route}`. In a query string, use
   * `{encodedRoute}`. Without it, those links lead to `url`, which asks for a token.
   */
  linkTemplate?: string;
  /**
   * With `host`, the frame adds no entry to the tab's history. This page adds one when `onRoute` says `push`, and calls
   * `navigate(route, "traverse")` on Back and Forward. Entries that a frame adds are dead after this page reloads.
   */
  history?: "frame" | "host";
  /** Called when Retake reports its route, so that the host can keep it in its own address. */
  onRoute?: (route: string, step: "push" | "replace") => void;
  /** Called when `getToken` fails or gives no token. The default is the browser's `reportError`. */
  onError?: (error: unknown) => void;
}

export interface RetakeHandle {
  /** Shows a route. A call made before Retake is ready is held until then. `traverse` restores its rows and place. */
  navigate(route: string, step?: "traverse"): void;
  /** Sets the theme. A call made before Retake is ready is held until then. */
  setTheme(theme: Theme): void;
  /** Removes the iframe and stops listening. Later calls do nothing. */
  destroy(): void;
}

/** Adds Retake to `options.container`. Throws a `TypeError` if `options.url` is not an http or https address. */
export function mountRetake(options: RetakeOptions): RetakeHandle;
