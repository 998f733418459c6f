"""Smith, Tamariz & Kirby (2013): agents who learn a mixture of languages."""
