"""DoE2Vec's encoders, cosine similarities and the UMAP map (Yin et al., Figures 4, 5 and 7)."""

from .base import Table, column, key


class EncoderRecord(Table, table=True):
    """One row per set of DoE2Vec weights that has encoded a vector."""

    __tablename__ = "encoders"

    encoder: str = key("The dimension and the start of the weights' SHA-256.")
    dimension: int = column("The dimension of the functions that it describes.")
    origin: str = column("`shipped`, `trained`, `imported`, or `untrained` for the control.")
    points: int = column("The number of Sobol points in its input.")
    features: int = column("The length of its vectors.")
    reconstruction_error: float | None = column("Its mean squared error on held-out functions.")
    mean_error: float | None = column("That of predicting the mean training function.")
    details: str = column("Its training settings or its source, as JSON.")


class FeatureEncoder(Table, table=True):
    """One row per problem and DoE2Vec feature set: the weights behind its rows in `features`."""

    __tablename__ = "feature_encoders"

    study: str = key("The study.", references="studies")
    problem: str = key("The problem.", references="problems")
    feature_set: str = key(
        "`doe2vec` (y min-max scaled) or `doe2vec_raw` (y as it is); for the control, "
        "`doe2vec_untrained` or `doe2vec_untrained_raw`."
    )
    encoder: str | None = column("The weights; null if it was skipped.", references="encoders")
    note: str | None = column("Why the problem was skipped, and how to get an encoder.")


class Similarity(Table, table=True):
    """One row per feature set and ordered pair of problems, each problem with itself included.

    Problems are compared as published, by the instance `original`. Each feature is scaled to
    [-1, 1] over the study's originals and averaged over designs. DoE2Vec vectors are compared as
    they are, and only if the same weights made both.
    """

    __tablename__ = "similarity"

    study: str = key("The study.", references="studies")
    feature_set: str = key("`ela`, a name that starts with `doe2vec`, or a user's own.")
    problem: str = key("One problem.", references="problems")
    other_problem: str = key("The other.")
    cosine: float | None = column("The cosine of their vectors; null if either is zero or empty.")
    features: int = column("How many features were compared: those defined in both.")


class InstanceSimilarity(Table, table=True):
    """One row per feature set and transformed or official instance, compared with its base.

    The vectors are made as for `similarity`, but scaled over the study's base instances.
    """

    __tablename__ = "instance_similarity"

    study: str = key("The study.")
    feature_set: str = key("`ela`, a name that starts with `doe2vec`, or a user's own.")
    problem: str = key("The problem.")
    instance: str = key("The instance.", references="instances")
    cosine: float | None = column("The cosine of the two vectors; null if either is zero or empty.")
    features: int = column("How many features were compared: those defined in both.")


class Map(Table, table=True):
    """One row per study with landscapes: how its UMAP map was made, or why it has none."""

    __tablename__ = "maps"

    study: str = key("The study.", references="studies")
    scaled: bool = column("Whether each feature was min-max scaled over the originals first.")
    neighbors: int | None = column("UMAP's n_neighbors, lowered for a study with few points.")
    min_dist: float = column("UMAP's min_dist.")
    features: int = column("How many features vary over the originals, and were used.")
    fitted_points: int = column("How many samples of originals it was fitted on.")
    placed_points: int = column("How many samples of other instances were placed on it.")
    undefined_values: int = column("How many of those points' values the distances left out.")
    note: str | None = column("Why there is no map.")


class Embedding(Table, table=True):
    """One row per point of a study's UMAP map: an instance's features on one design."""

    __tablename__ = "embeddings"

    study: str = key("The study.", references="maps")
    problem: str = key("The problem.")
    instance: str = key("The instance.", references="instances")
    sample: int = key("The design's number.")
    x: float = column("The first coordinate. The axes have no unit or meaning of their own.")
    y: float = column("The second coordinate.")


class MapCluster(Table, table=True):
    """One row per problem and kind of transformation: how far its points lie among its originals.

    A point's neighbours are the nearest samples of originals, itself left out. Purity is 1 where
    a problem forms a cluster of its own, and about 1 / (number of problems) where problems mix.
    """

    __tablename__ = "map_clusters"

    study: str = key("The study.", references="maps")
    problem: str = key("The problem.", references="problems")
    transformation: str = key("The kind of transformation, `original` or `recentred`.")
    points: int = column("How many points it has on the map.")
    neighbors: int = column("Neighbours counted per point: fewer than any problem has samples.")
    purity: float = column("The share of neighbours on the map that belong to the same problem.")
    feature_purity: float = column("The same share among the features, which UMAP cannot distort.")
    nearest_problem: str | None = column(
        "The other problem with most of the neighbours on the map, the first by name on a tie; "
        "null if the purity is 1."
    )
