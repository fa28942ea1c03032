"""The explorer as a notebook widget."""
