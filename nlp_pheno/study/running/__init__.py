"""The main job: staging, reading notes on workers, and building each phenotype's tables."""
