"""Every limit on input. docs/scenarios.md lists them for users."""

CHAINS = 1_000_000
GENERATIONS = 100_000_000
SEED = 2**63 - 1
WORKERS = 1_024
AGENTS = 10_000
ROUNDS = 1_000_000
MEANINGS = 16  # a language is packed into 64 bits, four for each meaning
ENUMERATED_LANGUAGES = 1_000_000
SMALLEST_ERROR = 1e-30
RATIONALITY = 1_000
ROLES = 256
CONTEXT_TYPES = 64
CONTEXTS = 2_000  # over all types
MIXTURE_MEMORY = 100_000
SWEEPS = 10_000
AMBIGUITY_PENALTY = 50
SAMPLER_EFFORT = 1_000
SCHEDULE_ENTRIES = 1_000
RAMP_GENERATIONS = 20_000  # over all ramps
DATA_PAIRS = 1_000_000  # with counts multiplied out
NAME_LENGTH = 40
FILE_BYTES = 16 * 2**20
CHAIN_BYTES = 2 * 2**30  # what one chain's agents hold
SIMULATION_BYTES = 8 * 2**30  # what a stepped simulation holds for all its chains
