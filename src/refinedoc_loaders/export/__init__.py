"""Export a parsed document as text, JSON, images and HTML."""
