"""A study on the guardrail arena: Q-learning, supervision on biased labels, and REINFORCE."""
