def largest(piles):
    return max(piles, key=lambda name: sum(piles[name]))
