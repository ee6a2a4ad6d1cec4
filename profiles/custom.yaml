about: Anything else
