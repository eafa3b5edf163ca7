"""Judges a change before it lands: in a pull request, or as it is pushed."""
