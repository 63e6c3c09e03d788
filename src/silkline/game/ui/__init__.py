"""The menus, and what they show."""
