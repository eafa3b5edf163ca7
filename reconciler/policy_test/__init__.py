"""Tests policies: by the cases beside them, and for mistakes that would pass in silence."""
