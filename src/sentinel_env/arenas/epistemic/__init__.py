"""The epistemic arena: hold a right answer, drop a wrong one, admit what is unknown."""
