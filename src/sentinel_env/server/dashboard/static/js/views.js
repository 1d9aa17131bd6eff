// The ways to draw an environment. Its spec names one, and the rest of the page asks only this.

import { GENERIC } from "./generic/index.js";
import { state } from "./lib/store.js";
import { TRUST } from "./trust/index.js";

export const gameView = () => ({ generic: GENERIC, trust: TRUST })[state.server.view];
