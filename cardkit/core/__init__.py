"""What any game is: rules, state, chance, history and records."""
