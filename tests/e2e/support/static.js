import express from "express";
import { listen } from "./listen.js";
import { dist } from "./paths.js";

/**
 * A plain file server that knows nothing of Retake. Its `url` ends with the sub-path and a slash.
 * `config`, if given, is served as config.json.
 */
export async function startStatic({ directory = dist, path = "/tools/retake/", config } = {}) {
  const app = express();
  if (config) app.get(`${path}config.json`, (_request, response) => response.json(config));
  app.use(path, express.static(directory));
  const { url, stop } = await listen(app);
  return { url: url + path, stop };
}
