"""A function per Python model: it reads tables through the engine, calls a method, and gives a table."""
