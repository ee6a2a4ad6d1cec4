prompt: heal must not raise health above MAX_HEALTH
access:
  write: [src/player.py]
