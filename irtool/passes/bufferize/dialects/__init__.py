"""How the ops of each dialect are bufferized. A module loads when its dialect is first met."""
