"""The product's version. Stored results record it, and are redone when it changes."""

VERSION = "0.1.0"
