"""Rebuilds the trained parameters that the package ships. docs/contributing.md has the commands."""
