"""Ways of holding a posterior, all behind the one interface."""
