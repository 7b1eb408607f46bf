"""Frames into the player’s bundle and into text."""
