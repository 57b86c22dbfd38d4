"""Writes the marts as one offline HTML file."""
