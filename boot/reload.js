// Only `./x dev` adds this to the page. It reloads the page when the server has a newer build.

const POLL_MS = 300;

/** Each build has a folder of its own, and this script is in it. */
const [ownFolder] = new URL(import.meta.url).pathname.split("/").slice(-2);

async function hasNewerBuild() {
  try {
    const response = await fetch("index.html");
    return response.ok && !(await response.text()).includes(ownFolder);
  } catch {
    // The server is being restarted.
    return false;
  }
}

do {
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
} while (!(await hasNewerBuild()));
location.reload();

export {};
