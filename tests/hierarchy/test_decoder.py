import numpy as np

from refinedoc_loaders.hierarchy.decoder import MAX_DEPTH, Relations, decode_levels
from refinedoc_loaders.hierarchy.features.pairs import HeadingPairs


def decode(scores, log_odds_of_ancestor):
    """Decode all pairs of headings. Pairs that `log_odds_of_ancestor` omits are unrelated."""
    later, earlier = np.tril_indices(len(scores), -1)
    ancestor = np.array([log_odds_of_ancestor.get(pair, -5.0) for pair in zip(earlier, later, strict=True)])
    relations = Relations(ancestor, 0 * ancestor, 0 * ancestor, ancestor)
    return decode_levels(np.array(scores, float), HeadingPairs(earlier, later, {}), relations)


def test_later_evidence_overrules_a_weak_local_preference():
    assert decode([5, 5], {(0, 1): -0.5}) == [1, 1]
    assert decode([5, 5, 5], {(0, 1): -0.5, (0, 2): 6}) == [1, 2, 2]


def test_a_doubtful_heading_that_would_split_a_section_is_rejected():
    assert decode([5, 0.2, 5], {}) == [1, 1, 1]
    assert decode([5, 0.2, 5], {(0, 2): 6}) == [1, 0, 2]
    assert 0 not in decode([5, np.inf, 5], {(0, 2): 6})


def test_depth_is_limited():
    count = MAX_DEPTH + 3
    levels = decode([np.inf] * count, {(earlier, later): 5 for later in range(count) for earlier in range(later)})
    assert max(levels) == MAX_DEPTH
