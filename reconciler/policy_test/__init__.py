"""Tests policies: by the cases beside them, and for mistakes that would make them pass in silence."""
