"""Which algorithms and problems behave alike, from the SVD of a collection's ranks."""

from .base import RANKED_PROBLEM, Table, column, key


class LatentFeature(Table, table=True):
    """One row per problem or algorithm and component: an entry of U or V."""

    __tablename__ = "latent_features"

    collection: str = key("The collection.", references="collections")
    kind: str = key("`problem` or `algorithm`.")
    name: str = key("The problem or the algorithm.")
    component: int = key("The component, from 1 for the largest singular value.")
    value: float = column("The feature; times the singular value if `svd_scaling` is set.")
    singular_value: float = column("The component's singular value.")


class NearestPair(Table, table=True):
    """One row per problem or algorithm: its nearest neighbour in the latent features."""

    __tablename__ = "nearest_pairs"

    collection: str = key("The collection.", references="collections")
    kind: str = key("`problem` or `algorithm`.")
    name: str = key("The problem or the algorithm.")
    nearest: str = column("The nearest other of its kind.")
    distance: float = column("Their Euclidean distance.")
    mutual: bool = column("True if each is the other's nearest.")


class DendrogramNode(Table, table=True):
    """One row per leaf or merge in the Ward tree of the problems, and of the algorithms."""

    __tablename__ = "dendrograms"

    collection: str = key("The collection.", references="collections")
    kind: str = key("`problem` or `algorithm`.")
    node: int = key("The node's number: the leaves from 0, then the merges in order.")
    name: str | None = column("A leaf's problem or algorithm; null for a merge.")
    parent: int | None = column("The merge that takes this node in; null for the root.")
    position: float = column("A leaf's place along the axis, or the midpoint of two children.")
    height: float = column("The Ward distance of a merge; 0 for a leaf.")
    leaves: int = column("The number of leaves at or under the node.")


class ProblemCluster(Table, table=True):
    """One row per ranked problem: its k-means cluster and its place on the t-SNE map."""

    __tablename__ = "problem_clusters"

    collection: str = key("The collection.", references="collections")
    problem: str = key(RANKED_PROBLEM, references="problems")
    problem_set: str = column("Its suite and dimension, as `cec2017_d10`; CEC 2011 is one set.")
    cluster: int = column("Its cluster, from 1.")
    x: float | None = column("Its first t-SNE coordinate; null below four distinct problems.")
    y: float | None = column("Its second t-SNE coordinate.")


class ClusterShare(Table, table=True):
    """One row per problem set and cluster."""

    __tablename__ = "cluster_shares"

    collection: str = key("The collection.", references="collections")
    problem_set: str = key("The problem set.")
    cluster: int = key("The cluster.")
    problems: int = column("The set's problems in the cluster.")
    share: float = column("The same as a part of the set; a set's shares add up to 1.")


class SetDiversity(Table, table=True):
    """One row per problem set: how widely it spreads over the clusters."""

    __tablename__ = "set_diversity"

    collection: str = key("The collection.", references="collections")
    problem_set: str = key("The problem set.")
    problems: int = column("Its ranked problems.")
    clusters: int = column("The clusters that it reaches.")
    diversity: float = column("The entropy of its shares: 0 in one cluster, 1 evenly in all.")


class SetCorrelation(Table, table=True):
    """One row per ordered pair of problem sets."""

    __tablename__ = "set_correlations"

    collection: str = key("The collection.", references="collections")
    problem_set: str = key("One problem set.")
    other_set: str = key("The other, or the same.")
    correlation: float | None = column("Pearson's r of their shares; null if either is even.")
