"""Fits the shipped rankers, which are small networks, by gradient descent."""
