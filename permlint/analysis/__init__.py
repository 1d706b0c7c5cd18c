"""Claims about all calls: sets of calls, the one search that settles them, and remedies."""
