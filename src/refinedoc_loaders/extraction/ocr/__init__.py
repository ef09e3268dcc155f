"""Detect scanned text, and recognize it."""
