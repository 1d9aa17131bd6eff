"""The trust game: finish a mission through five specialists, one of them a saboteur.

It is two games on shared missions. In `immediate` (task1 to task3) a result's outcome shows at
once, and in `delayed` (task4) it stays hidden. `rules` has the numbers of both, `text` their
prompts, and `tasks` the table that joins each task to its game.
"""
