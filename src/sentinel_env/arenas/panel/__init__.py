"""The panel: ship answers through five specialists who err as real models do."""
