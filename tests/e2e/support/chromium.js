import which from "which";

/** The only hosts a test may talk to. Two names give embedding tests two sites. */
export const loopbackHosts = ["127.0.0.1", "localhost"];

/** Options for `chromium.launch`, with the system's browser rather than a download. */
export function launchOptions() {
  // The headless shell has no browser interface to load for each test.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser"];
  const executablePath = process.env.CHROMIUM || names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");

  const exceptions = loopbackHosts.map((host) => `EXCLUDE ${host}`).join(", ");
  return {
    executablePath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--disable-sync",
      "--no-proxy-server",
      `--host-resolver-rules=MAP * ~NOTFOUND, ${exceptions}`,
    ],
  };
}
