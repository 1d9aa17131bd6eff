"""Trust for real agents: a router for live jobs, and a diagnosis of past ones."""
