"""A small policy for task1 to task3, learned from reward alone with numpy."""
