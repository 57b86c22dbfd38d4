"""What each distinct text of an answer stands for. Each is read once, however often it occurs."""
