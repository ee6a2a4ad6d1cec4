"""Fails until task.yaml has been carried out."""

from src.player import Player

player = Player("test")
player.take_damage(30)
assert player.health == 70, f"health is {player.health}, not 70"
player.take_damage(120)
assert player.health == 0, f"health is {player.health}, not 0"
