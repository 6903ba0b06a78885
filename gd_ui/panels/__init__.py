"""The parts of pages: each draws one thing from the current experiment."""
