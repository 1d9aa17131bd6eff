"""`bench`: one fixed suite for any model, its report, and comparing two runs."""
