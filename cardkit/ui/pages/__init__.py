"""What is on the screen, and what each button does. Nothing here knows about widgets."""
