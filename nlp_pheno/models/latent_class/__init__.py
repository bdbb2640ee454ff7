"""A latent-class model of counts of evidence, which needs no labels. docs/methods.md gives its equations."""
