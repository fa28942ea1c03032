"""Censuses, soups and searches."""
