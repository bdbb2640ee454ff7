"""Find which patients really have a condition, from EHR notes, billing codes and problem lists."""
