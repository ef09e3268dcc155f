"""Helpers that are independent of PDF and of the document model."""
