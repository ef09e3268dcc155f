"""Input files: paths, directories, globs, URLs, bytes and streams."""
