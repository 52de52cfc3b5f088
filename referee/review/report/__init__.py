"""The report of a match, made from its log and any video beside it. It rules on nothing."""
