"""Reading the stage, grade, severity or status that stands beside a mention."""
