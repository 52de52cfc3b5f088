"""The user's files. Nothing else writes, moves or deletes one."""
