"""The pure-Python engine: pypdf parses the file and decodes its streams, and this package positions the text."""
