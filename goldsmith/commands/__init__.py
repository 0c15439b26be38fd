"""The subcommands of `goldsmith`. Only those in `servers` need Django."""
