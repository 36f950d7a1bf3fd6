"""The computation that all the papers share: weighted ridge regression on random features."""
