"""Gives out addresses and VLAN ids. Pure: no I/O, and the time is an argument."""
