"""Pure functions of strings, shared by all stages."""
