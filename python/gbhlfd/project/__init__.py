"""A project: the index of a set of recordings, and what can be found and learnt from it."""
