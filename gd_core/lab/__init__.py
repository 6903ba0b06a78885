"""An experiment: the data, settings and view that a page, lesson, link or saved file holds."""
