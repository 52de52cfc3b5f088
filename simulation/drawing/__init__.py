"""Draws people and raised cards in three dimensions. It needs moderngl and an EGL driver, such as Mesa's."""
