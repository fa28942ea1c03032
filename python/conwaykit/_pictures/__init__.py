"""Pictures, animations and plots."""
