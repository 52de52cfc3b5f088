"""The table's plane, and where its piles are."""
