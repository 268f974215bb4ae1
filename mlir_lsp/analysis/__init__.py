"""What can be proved about loops and the memory that they touch. It works on an editor's IR and on a copy alike."""
