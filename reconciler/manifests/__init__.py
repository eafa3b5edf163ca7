"""Turns a folder or a Git tree into documents that know where they were written."""
