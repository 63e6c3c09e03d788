"""What moves in a city by itself. Only `views` imports an engine."""
