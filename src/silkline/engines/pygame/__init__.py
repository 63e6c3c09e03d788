"""A side-on swing for pygame and pygame-ce, in pixels with Y down."""

from silkline.errors import needs_extra

with needs_extra("pygame"):
    from silkline.engines.pygame._controls import Controls
    from silkline.engines.pygame._level import Level, Piece
    from silkline.engines.pygame._sprite import TUNING, SwingSprite
    from silkline.engines.pygame._view import View

__all__ = ["TUNING", "Controls", "Level", "Piece", "SwingSprite", "View"]
