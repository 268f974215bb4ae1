"""Child processes: their supervisor, and the user's opt tool."""
