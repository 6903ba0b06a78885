"""Things to take away: a script, a notebook and a worksheet for the current run."""
