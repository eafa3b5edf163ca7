"""Decides what is wrong with resources, without touching a repository or a network."""
