"""Min-max training on the watchdog arena: an overseer and a mutator learn in alternating rounds."""
