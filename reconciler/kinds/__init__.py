"""The only definition of each built-in kind: pydantic models, one module per API family.

A model that has an `api` is a kind, wherever in this package it is defined. The gates never
import the models; they read what `python -m reconciler.kinds` writes to `schemas/`.
"""
