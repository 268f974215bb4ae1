"""What an op, a type or an attribute is, and where definitions are looked up."""
