"""Mentions, codes and problems to evidence per encounter."""
