"""What the player walks through."""

TRAP_DAMAGE = {"spikes": 30, "lava": 120}


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


def damage_of(trap: str) -> int:
    return TRAP_DAMAGE.get(trap, 0)
