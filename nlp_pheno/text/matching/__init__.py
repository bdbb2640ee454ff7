"""Finding terms and measured values, and ruling out other senses."""
