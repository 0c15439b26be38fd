from hashlib import blake2b


def shuffled(place: int, size: int, seed: int) -> int:
    """The place's number in a seeded permutation of `range(size)`, without making the whole of it.

    It is a Feistel network over the next power of four, applied again until the result is in range.
    """
    half = max((size - 1).bit_length() + 1, 2) // 2
    mask = (1 << half) - 1
    while True:
        left, right = place >> half, place & mask
        for turn in range(4):
            noise = int.from_bytes(blake2b(f"{seed} {turn} {right}".encode(), digest_size=4).digest())
            left, right = right, left ^ (noise & mask)
        if (place := left << half | right) < size:
            return place
