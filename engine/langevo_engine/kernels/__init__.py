"""Compiled building blocks that every model shares. No kernel allocates memory."""
