"""task1 to task3: the outcome of each result shows at once."""
