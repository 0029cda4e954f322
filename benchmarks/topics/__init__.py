"""One module a topic; each yields its `Case`s from `cases(seed)`."""
