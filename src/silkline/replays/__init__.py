"""Recording a hero, and playing it back. `docs/replays.md` describes the format."""
