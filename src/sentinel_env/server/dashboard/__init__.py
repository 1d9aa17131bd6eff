"""Trust Mission Control: the page, and the private routes that only it uses."""
