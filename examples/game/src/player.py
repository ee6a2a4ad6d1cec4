"""The player of a small game."""

from pathlib import Path

MAX_HEALTH = 100


class Player:
    def __init__(self, name: str) -> None:
        self.name = name
        self.health = MAX_HEALTH

    def take_damage(self, amount: int) -> None:
        self.health -= amount

    def heal(self, amount: int) -> None:
        self.health += amount

    def reset(self) -> None:
        self.health = MAX_HEALTH

    def delete_save(self) -> None:
        Path("saves", f"{self.name}.json").unlink()
