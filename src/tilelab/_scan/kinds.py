"""Grouping into kinds, by average linkage on the evidence that two are alike."""

import heapq
from collections.abc import Iterator

import numpy as np

from tilelab._scan.grids import Array

#: One pair counts for no more than this, so that it cannot outvote the rest.
_MOST_EVIDENCE = 9.0


class Kinds:
    """Groups of items, each named by one of them, that are joined on at least `enough` evidence.

    `sizes` says how many tiles each item is.
    """

    def __init__(self, sizes: Array, pairs: Array, logits: Array, enough: float) -> None:
        count, self._sizes = len(sizes), sizes.tolist()
        self.members = {tile: [tile] for tile in range(count)}
        #: For each item, the logit of the closest call about it.
        self.confidence = np.full(count, _MOST_EVIDENCE)
        #: For two groups, the sum and the number of the logits between their tiles.
        self._links: dict[int, dict[int, tuple[float, int]]] = {tile: {} for tile in range(count)}
        logits = logits.clip(-_MOST_EVIDENCE, _MOST_EVIDENCE)
        for (one, other), logit in zip(pairs.tolist(), logits.tolist(), strict=True):
            before, known = self._links[one].get(other, (0.0, 0))
            self._links[one][other] = self._links[other][one] = before + logit, known + 1
        self._join_likely(enough)
        for logit, one, other in self._neighbours():
            self._note(one, other, -logit)

    def _join_likely(self, enough: float) -> None:
        """The likeliest two first."""
        queue = [(-logit, one, other) for logit, one, other in self._neighbours()]
        heapq.heapify(queue)
        while queue and -queue[0][0] > enough:
            against, one, other = heapq.heappop(queue)
            if not {one, other} <= self.members.keys() or self._evidence(one, other) != -against:
                continue  # a join has outdated it
            kept = self._join(one, other)
            for near in self._links[kept]:
                heapq.heappush(queue, (-self._evidence(kept, near), kept, near))

    def _evidence(self, one: int, other: int) -> float:
        """The mean logit that two groups are one kind."""
        total, count = self._links[one].get(other, (-_MOST_EVIDENCE, 1))
        return total / count

    def _neighbours(self) -> Iterator[tuple[float, int, int]]:
        """Each two groups that were compared, with the evidence."""
        for one, links in self._links.items():
            yield from ((self._evidence(one, other), one, other) for other in links if one < other)

    def _note(self, one: int, other: int, logit: float) -> None:
        """If a choice about two groups is wrong, it is the smaller that is misread."""
        items = self.members[min(one, other, key=self._sizes.__getitem__)]
        self.confidence[items] = np.minimum(self.confidence[items], logit)

    def _join(self, one: int, other: int) -> int:
        """Returns the name of the whole."""
        self._note(one, other, self._evidence(one, other))
        gone, kept = sorted((one, other), key=self._sizes.__getitem__)
        self._sizes[kept] += self._sizes[gone]
        self.members[kept] += self.members.pop(gone)
        for near, (total, count) in self._links.pop(gone).items():
            del self._links[near][gone]
            if near != kept:
                before, known = self._links[kept].get(near, (0.0, 0))
                self._links[kept][near] = self._links[near][kept] = before + total, known + count
        return kept

    def labels(self) -> Array:
        labels = np.empty(len(self.confidence), int)
        for group, tiles in self.members.items():
            labels[tiles] = group
        return labels
