"""A slow, plain twin of each model, for the engine to be checked against.

It follows the models' equations, works in logarithms, and shares no code with the engine.
A language is a row of signal numbers, one for each meaning; most functions take many rows at once.
"""
