"""The sentinel-env command: one file for each subcommand."""
