"""Turns what a pass did to a copy of the IR into edits that leave the rest of the text alone."""
