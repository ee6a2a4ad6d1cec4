prompt: After subtracting the amount, reset a negative health to 0
access:
  write:
    - src/player.py:
        func: [take_damage]  # all that may change
        ban: [delete_save]   # never sent
  ban: [private/]
verify: python3 check.py
