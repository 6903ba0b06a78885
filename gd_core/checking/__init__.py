"""Check a learner's numbers, and find the mistake that reproduces them."""
