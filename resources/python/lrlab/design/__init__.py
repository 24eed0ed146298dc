"""A project file or an exported config, as values at each step."""
