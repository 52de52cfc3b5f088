"""Who has beaten whom. All of it is derived from the logs, so a correction or a deletion flows through."""
