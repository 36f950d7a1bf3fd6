"""Data sets, experiments and their reports. Nothing here knows what an ELM is."""
