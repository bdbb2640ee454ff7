"""The steps joined: the study folder, runs, labels and scores."""
