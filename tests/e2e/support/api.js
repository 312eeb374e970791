// The API from a journey's side: reading it directly, and changing what the page gets from it.

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const SERIES = /\/reliabilityTimeseries\?/;

/** Midnight in UTC. The demo's deploys and gaps lie a fixed number of days before today. */
export const daysAgo = (days) => (Math.floor(Date.now() / DAY) - days) * DAY;

/** Reads a path below the demo's workspace. */
export async function readApi(demo, path) {
  const response = await fetch(`${demo.url}/v1/tenants/demo/${path}`, { headers: { authorization: "Bearer demo" } });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

/** The paths, with their queries, that the demo was asked for and that contain `text`. */
export async function requestsFor(demo, text) {
  const { requests } = await demo.log();
  return requests.map(({ path }) => path).filter((path) => path.includes(text));
}

/** Lets `change` edit the demo's JSON answers in place. It also gets the request's URL. */
export function rewrite(page, pattern, change) {
  return page.route(pattern, async (route) => {
    // A request that is still out when its test ends has no one to answer.
    const json = await route
      .fetch()
      .then((response) => response.json())
      .catch(() => undefined);
    if (!json) return route.abort();
    change(json, new URL(route.request().url()));
    return route.fulfill({ json });
  });
}

/** Keeps matching requests waiting until `release`. `held` lists them as they come. */
export async function holdRequests(page, pattern) {
  const held = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, (route) => {
    held.push(route.request());
    return released.then(() => route.fallback());
  });
  return { held, release };
}
