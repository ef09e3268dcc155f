"""Build styled lines from a backend's characters."""
