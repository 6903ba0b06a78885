"""Gradient descent for linear models."""
