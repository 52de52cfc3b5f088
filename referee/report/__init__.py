"""The events of a match, made from its log and any video beside it. It runs no vision."""
