"""Detect ruled and whitespace-aligned tables."""
