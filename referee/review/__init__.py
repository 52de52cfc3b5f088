"""Refereeing a recording, and all that is made from logs: reports, standings and test cases."""
