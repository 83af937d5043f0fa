"""The page on which a project's recordings are labelled, and the server behind it."""
