"""The rules of play, as kernels, for boards of up to 62 x 62."""
