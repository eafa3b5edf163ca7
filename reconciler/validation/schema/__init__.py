"""The schema stage: what the API server would refuse, decided offline."""
