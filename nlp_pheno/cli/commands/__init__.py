"""Each command parses its options, calls `Study` or the workbench, and prints the result."""
