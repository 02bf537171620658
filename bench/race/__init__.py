"""The race between Tactus and its peers, which bench/compare runs."""
