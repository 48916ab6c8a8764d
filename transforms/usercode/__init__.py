"""Running users' code as it is now, and apart from ours.

`references` turns a name or an object into one of the `snapshots`, which any process can load.
`sources` finds its files, `pickling` copies what is only in memory, and `state` tells whether that
has changed. `processes` has work done by a `runner`, which a `supervisor` watches and can kill.
`matlab` and `program` make Python functions of optimisers in other languages.
"""
