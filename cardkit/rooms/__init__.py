"""Rooms: games that several kernels follow through one move log."""
