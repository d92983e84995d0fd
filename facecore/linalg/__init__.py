"""The mathematics, on plain arrays: PCA, its eigensolvers, LDA and nearest neighbours."""
