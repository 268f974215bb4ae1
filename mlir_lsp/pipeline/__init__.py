"""Passes, and what runs them: the manager, the planner and a project's declared lowerings."""
