"""The latent-class model as a study's model."""
