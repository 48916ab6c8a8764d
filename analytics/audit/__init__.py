"""What looks wrong in a field of results, with the evidence and the effect on the ranking."""
