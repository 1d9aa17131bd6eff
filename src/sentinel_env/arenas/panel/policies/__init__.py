"""The panel's baselines, shortcuts and gates."""
