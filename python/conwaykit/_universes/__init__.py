"""Grids, patterns and boards, their files, and what can be found out about them."""
