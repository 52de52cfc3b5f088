"""The rules of Spit, using only the standard library."""
