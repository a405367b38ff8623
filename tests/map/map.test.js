// One process runs them all, so that they share their browsers.
import { after } from "node:test";
import { closeBrowsers } from "./browser.js";
import "./plans.js";
import "./players.js";
import "./status.js";

after(closeBrowsers);
