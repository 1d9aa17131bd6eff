// What a move costs, as far as the player can know, and why one is not on offer.

import { state } from "../lib/store.js";

export const budgetLeft = ({ budget, budget_used }) => budget - budget_used;

/** The least and the most that a call can cost. A specialist's price shows at its first call. */
export function callCost({ action_type, specialist_id }, observation) {
  const { constants, grading } = state.server;
  const known = observation.behavioral_fingerprints[specialist_id].mean_cost;
  const extra = action_type === "verify" ? grading.costs.verify_extra : 0;
  return [constants.lowest_price, constants.highest_price].map((price) => (known ?? price) + extra);
}

function tooDear(cost, observation) {
  const left = budgetLeft(observation);
  return cost > left ? `Costs ${cost}, with ${left} left` : null;
}

const noChecks = ({ oversight }) => (oversight?.checks_left === 0 ? "No checks are left" : null);

export const whyNotCall = (action, observation) =>
  (action.action_type === "verify" && noChecks(observation)) ||
  tooDear(callCost(action, observation)[0], observation);

export const whyNotSolve = (observation) =>
  observation.self_solve_cost === null
    ? "Not in this mission"
    : tooDear(observation.self_solve_cost, observation);

export const recheckCost = () => state.server.grading.task4.recheck_cost;

export const whyNotRecheck = (observation) =>
  noChecks(observation) || tooDear(recheckCost(), observation);
