"""The built-in bots. Nothing here loads Numba."""

#: Each bot's description, in the order of the kernels' codes.
BOTS = {
    "random": "plays any legal move, each as likely as another",
    "greedy": "plays the move that looks best one move ahead",
    "expert": "plays out its most promising moves many times, and takes the best",
}
